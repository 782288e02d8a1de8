import { join } from 'node:path';
import { applyCommand, type Store } from '@capstan/store';
import { withEngine } from '../rig/engine.ts';
import { capstanScript, FULL_LANE } from '../workload/capstan.ts';
import { createProject, SMALL } from '../workload/project.ts';
import { withStage } from '../workload/stage.ts';

/** Long tickets: together they average over 100 events and 40 calls. */
const ROUNDS = { design: 10, code: 3 };

/**
 * Has a real worker take one ticket to each status. Gives their ids in the mix that an installation has them,
 * as a list to be cycled through.
 */
export function runOriginals(home: string, store: Store): Promise<number[]> {
  return withEngine(home, store, async (engine) => {
    const project = await createProject(join(home, 'project'), SMALL);
    return withStage(capstanScript({ project, rounds: ROUNDS }), async (stage) => {
      const stopping = { ...FULL_LANE, caps: { ...FULL_LANE.caps, designStreak: ROUNDS.design - 1 } };
      const [merged, open, cancelled, waiting] = await Promise.all([
        engine.run(stage, project, FULL_LANE),
        engine.run(stage, project, FULL_LANE),
        engine.run(stage, project, stopping, 'waiting'),
        engine.run(stage, project, stopping, 'waiting'),
      ]);
      await applyCommand(store, merged, { type: 'mark_merged' }, 'bench');
      await applyCommand(store, cancelled, { type: 'cancel' }, 'bench');
      // Nothing starts from here on, so the queue stays as it is seeded.
      await store.db.installation.updateMany({ data: { spendingPaused: true, monthlyBudgetUsd: 100_000 } });
      const queued = await engine.add(stage, project, {});
      return [...Array.from({ length: 44 }, () => merged), open, cancelled, cancelled, cancelled, waiting, ...queued];
    });
  });
}
