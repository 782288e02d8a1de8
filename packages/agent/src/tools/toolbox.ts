import type { ToolCall, ToolDefinition } from '../providers/provider.ts';
import { edit } from './edit.ts';
import { read } from './read.ts';
import { run } from './run.ts';
import { parseInput, wireSchema } from './schema.ts';
import { search } from './search.ts';
import { SUBMIT } from './submit.ts';
import { mayWrite, refused, type Tool, type ToolContext, type ToolResult } from './tool.ts';
import { write } from './write.ts';

const TOOLS = new Map<string, Tool>(Object.entries({ read, search, edit, write, run }));

/** The same for every role, since a change of tools loses the whole cache. */
export const TOOL_DEFINITIONS: ToolDefinition[] = [
  ...[...TOOLS].map(([name, { description, input }]) => ({ name, description, schema: wireSchema(input) })),
  SUBMIT,
];

export async function useTool({ name, input }: ToolCall, context: ToolContext): Promise<ToolResult> {
  const tool = TOOLS.get(name);
  if (!tool) return refused(`There is no such tool. Use ${TOOL_DEFINITIONS.map((known) => known.name).join(', ')}.`);
  if ((tool === edit || tool === write) && !mayWrite(context.role)) {
    return refused(`The ${context.role} cannot change files. Put what should change in \`submit\`.`);
  }
  const parsed = parseInput(tool.input, input);
  return 'fault' in parsed ? refused(`Invalid input for ${name}:\n${parsed.fault}`) : tool.use(parsed.data, context);
}
