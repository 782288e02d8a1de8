export { buildPrompt, type Prompt, type PromptInput } from './prompt/build-prompt.ts';
export * from './providers/index.ts';
export type { Workbench } from './tools/tool.ts';
export { askOnce, type Answer } from './turn/ask-once.ts';
export { runTurn } from './turn/run-turn.ts';
export type { Turn, TurnOutcome } from './turn/turn.ts';
