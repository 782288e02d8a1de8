import { join } from 'node:path';
import { installPeers } from '../peers/peers.ts';
import { withEngine, withStore } from '../rig/engine.ts';
import { withFolder } from '../rig/machine.ts';
import { createProject, MEDIUM } from '../workload/project.ts';
import { growth } from './growth.ts';
import { afterRead, betweenTurns } from './latency.ts';
import { memory } from './memory.ts';

/** What Capstan adds to a model that answers at once. Postgres flushes every commit, as it does in use. */
export async function overhead(folder: string): Promise<void> {
  console.log(await installPeers(folder));
  await withFolder(async (home) => {
    const project = await createProject(join(home, 'project'), MEDIUM);
    await withStore(home, false, (store) =>
      withEngine(home, store, async (engine) => {
        await betweenTurns(folder, engine, project);
        await afterRead(folder, engine, project);
        await growth(engine, project);
        // Last, since its turns never end.
        await memory(folder, engine, project);
      }),
    );
  });
}
