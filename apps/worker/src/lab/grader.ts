import type { Grader } from '@capstan/lab/experiments/apparatus';
import { findPython, type Python } from '@capstan/lab/grader/python';
import type { LabContext } from './context.ts';

let python: Python | undefined;

/** `afresh` looks for Python again, as it may have been installed or replaced since the last experiment. */
export async function graderOf({ config, workspace, signal }: LabContext, { afresh = false } = {}): Promise<Grader> {
  const { home, sandbox } = config.workspace;
  if (afresh || !python) python = await findPython(sandbox);
  return { python, home, signal, slot: (run) => workspace.testSlot(run) };
}
