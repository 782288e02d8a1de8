import { createHash } from 'node:crypto';
import type { ToolCall } from '../providers/provider.ts';
import type { Workbench } from '../tools/tool.ts';

/** Two runs of one test differ in these, and in nothing that a model could learn from. */
const TIMINGS = /duration_ms:? [\d.]+|\b\d+(?:\.\d+)? ?(?:ms|s|secs?|seconds)\b|\b\d\d:\d\d:\d\d(?:\.\d+)?/g;

/** Returns a function that says how often a call has now given this result on this tree. */
export function repeatCounter(workbench: Pick<Workbench, 'fingerprint'>) {
  const counts = new Map<string, number>();
  let tree = 'as the turn began';
  return async ({ name, input }: ToolCall, output: string, touchedTree: boolean): Promise<number> => {
    if (touchedTree) tree = await workbench.fingerprint();
    const result = name === 'run' ? output.replace(TIMINGS, '') : output;
    const key = createHash('sha256')
      .update(JSON.stringify([name, input, result, tree]))
      .digest('base64');
    const count = (counts.get(key) ?? 0) + 1;
    counts.set(key, count);
    return count;
  };
}
