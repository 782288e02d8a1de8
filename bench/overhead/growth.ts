import { submit } from '@capstan/demo';
import type { Engine } from '../rig/engine.ts';
import { until } from '../rig/machine.ts';
import { median, ms, repeated, table, verdict } from '../rig/report.ts';
import { capstanScript, FULL_LANE, NO_CHANGE } from '../workload/capstan.ts';
import type { Project } from '../workload/project.ts';
import { withStage } from '../workload/stage.ts';
import { intervals } from './gaps.ts';

const TOLERANCE = 1.2;
/** A round of design is three steps, so the 10th step is in round 3 and the 100th in round 33. */
const STEPS_IN_A_ROUND = 3;
const DESIGN_ROUNDS = 37;
const TICKETS_TIMED = 15;
const RUNS = 3;

export async function growth(engine: Engine, project: Project): Promise<void> {
  const tickets = await repeated(RUNS, () => stepTimesByRound(engine, project));
  const around = (round: number) => median(tickets.flatMap((times) => times.slice(round - 3, round + 2)));

  await engine.store.db.installation.updateMany({ data: { runningLimit: 1 } });
  const queues = await repeated(RUNS, async () => ({
    short: await stepTimesBehind(engine, project, 100),
    long: await stepTimesBehind(engine, project, 1000),
  }));
  const behind = (queue: 'short' | 'long') => median(queues.flatMap((run) => run[queue]));

  const row = (name: string, small: number, large: number) => [
    name,
    ms(small),
    ms(large),
    verdict(large <= small * TOLERANCE),
  ];
  table(
    'The time of a step, as work piles up',
    ['', 'Less', 'More', 'Target: within 20%'],
    [
      row("A ticket's 10th step and its 100th", around(3), around(33)),
      row('100 queued tickets and 1,000', behind('short'), behind('long')),
    ],
  );
}

const stepTimesByRound = (engine: Engine, project: Project) =>
  withStage(capstanScript({ project, rounds: { design: DESIGN_ROUNDS, code: 1 } }), async (stage) => {
    await engine.run(stage, project, FULL_LANE);
    const designs = stage.times.filter((_, index) => stage.calls[index]?.role === 'designer');
    return intervals(designs).map((time) => time / STEPS_IN_A_ROUND);
  });

/** Tickets run singly, and each is admitted, prepared and planned: two steps. */
const stepTimesBehind = (engine: Engine, project: Project, queued: number) =>
  withStage(
    () => submit(NO_CHANGE),
    async (stage) => {
      const { ticket } = engine.store.db;
      await engine.add(stage, project, {}, queued);
      await until('the first tickets', () => stage.times.length > TICKETS_TIMED);
      await ticket.deleteMany({ where: { status: 'queued' } });
      await until('the last ticket', async () => (await ticket.count({ where: { status: 'running' } })) === 0);
      return intervals(stage.times.slice(0, TICKETS_TIMED + 1)).map((time) => time / 2);
    },
  );
