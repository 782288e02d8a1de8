import type { Checkout } from '@capstan/workspace';
import { baseOf, benchOf, type StepContext } from './context.ts';

const SHORTEST_TIMEOUT_MS = 300_000;
const BASE_RUNS = 4;

export type Workbench = ReturnType<typeof workbenchAt>;

/** Lends a turn a checkout of its own. Many turns never touch one, so it is made on first need. */
export async function withWorkbench<T>(
  context: StepContext,
  commit: string,
  work: (workbench: Workbench) => Promise<T>,
): Promise<T> {
  const workbench = workbenchAt(context, commit);
  try {
    return await work(workbench);
  } finally {
    await workbench.opened()?.then(
      (checkout) => checkout.release(),
      () => {},
    );
  }
}

function workbenchAt(context: StepContext, commit: string) {
  const { timeout } = context.state.settings;
  const timeoutMs = timeout ? timeout * 1000 : Math.max(SHORTEST_TIMEOUT_MS, BASE_RUNS * baseOf(context).durationMs);
  let opening: Promise<Checkout> | undefined;
  const checkout = () => (opening ??= context.mirror.checkout({ ...benchOf(context), commit }));
  return {
    commit,
    checkout,
    opened: () => opening,
    root: async () => (await checkout()).root,
    fingerprint: async () => (await checkout()).fingerprint(),
    async run(command: string, signal: AbortSignal) {
      const opened = await checkout();
      const unresolved = await opened.syncDependencies();
      const result = await opened.run(command, { timeoutMs, signal, services: true });
      return unresolved ? { ...result, output: `${unresolved.detail}\n\n${result.output}` } : result;
    },
  };
}
