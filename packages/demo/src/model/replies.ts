import type { Role, SubmittedFinding } from '@capstan/core';
import type { Script, ScriptedReply, ScriptedTool } from './script.ts';

export const read = (path: string): ScriptedTool => ['read', { path }];
export const search = (pattern: string): ScriptedTool => ['search', { pattern }];
export const edit = (path: string, old: string, replacement: string): ScriptedTool => [
  'edit',
  { path, old, new: replacement },
];
export const write = (path: string, content: string): ScriptedTool => ['write', { path, content }];
export const run = (command: string): ScriptedTool => ['run', { command }];

/** A reply that makes the calls in `first`, then submits. */
export const submit = (submission: object, ...first: ScriptedTool[]): ScriptedReply => ({
  tools: [...first, ['submit', submission]],
});

/** A plan or design that marks these paths for change. */
export const plan = (paths: string[], fields: object = {}): ScriptedReply =>
  submit({
    document: `Change ${paths.join(', ')}.`,
    readSet: paths.map((path) => ({ path, change: true })),
    ...fields,
  });

export const review = (...findings: SubmittedFinding[]): ScriptedReply => submit({ findings });

export const blocker = (claim: string, fields: Partial<SubmittedFinding> = {}): SubmittedFinding => ({
  id: '1',
  severity: 'major',
  blocking: true,
  location: 'design',
  claim,
  ...fields,
});

/** The replies of one turn, in order. The last is repeated. */
export const inOrder =
  (...replies: ScriptedReply[]): Script =>
  ({ repliesSoFar }) =>
    replies[Math.min(repliesSoFar, replies.length - 1)] ?? {};

/** Unless given their own part, reviewers approve and the designer answers as the planner does. */
export const byRole =
  (parts: Partial<Record<Role, Script | ScriptedReply>>): Script =>
  (call) => {
    const defaults = { designer: parts.planner, 'design-reviewer': review(), 'code-reviewer': review() };
    const part = new Map(Object.entries({ ...defaults, ...parts })).get(call.role);
    if (!part) throw new Error(`The script has no part for the ${call.role}`);
    return typeof part === 'function' ? part(call) : part;
  };
