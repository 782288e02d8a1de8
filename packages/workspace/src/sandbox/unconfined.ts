import { baseEnvironment, type Sandbox } from './sandbox.ts';
import { supervise } from './supervise.ts';
import { findToolchains } from './toolchains.ts';

/** For throwaway containers and the demo. Time and output are still limited, and the environment is still clean. */
export function openUnconfined(): Sandbox {
  const toolchains = findToolchains();
  return {
    kind: 'none',
    canOverlay: false,
    toolchains,
    view: (folders) => folders,
    run: (job) =>
      supervise(
        {
          argv: ['bash', '--norc', '-c', job.command],
          cwd: job.folders.tree,
          env: { ...baseEnvironment(toolchains, job.folders), ...job.env },
        },
        job,
      ),
  };
}
