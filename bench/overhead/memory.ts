import type { ScriptedCall, ScriptedReply } from '@capstan/demo';
import { openPeer, PEERS, type Peer } from '../peers/peers.ts';
import type { Engine } from '../rig/engine.ts';
import { privateBytes, until } from '../rig/machine.ts';
import { median, mib, table, verdict } from '../rig/report.ts';
import { CAPSTAN } from '../workload/capstan.ts';
import type { Dialect } from '../workload/parts.ts';
import type { Project } from '../workload/project.ts';
import { withStage, type Stage } from '../workload/stage.ts';

const TURNS = 200;
/** With several running, a peer's program is shared memory and is not counted against it. */
const PEER_PROCESSES = 4;

export async function memory(folder: string, engine: Engine, project: Project): Promise<void> {
  await engine.store.db.installation.updateMany({ data: { runningLimit: TURNS } });
  const own = await withSlowModel(CAPSTAN, project, async (stage, waiting) => {
    await engine.add(stage, project, {}, TURNS);
    await waiting(TURNS);
    return privateBytes(engine.pid);
  });
  const peers = new Map<string, number>();
  for (const peer of PEERS) peers.set(peer.name, await memoryOf(folder, peer, project));

  const met = own / TURNS <= Math.min(...peers.values()) / 5;
  table(
    'Private memory for each turn that waits on a slow model',
    ['', 'Each', 'Target: a fifth of the leanest peer'],
    [
      ...[...peers].map(([name, bytes]) => [name, mib(bytes), '']),
      [`Capstan: ${mib(own)} for the whole worker, with ${TURNS} turns`, mib(own / TURNS), verdict(met)],
    ],
  );
}

const memoryOf = (folder: string, peer: Peer, project: Project) =>
  withSlowModel(peer.dialect, project, async ({ url }, waiting) => {
    const ask = await openPeer(folder, peer, project.folder, url);
    const running = Array.from({ length: PEER_PROCESSES }, () => ask(project.ticket.body));
    const ended = Promise.allSettled(running);
    await waiting(PEER_PROCESSES);
    const bytes = await Promise.all(running.map(({ child }) => privateBytes(child.pid)));
    for (const { child } of running) child.kill('SIGKILL');
    await ended;
    return median(bytes);
  });

/** Each turn reads a planner's files, and then gets no answer. */
function withSlowModel<T>(
  say: Dialect,
  { explored }: Project,
  work: (stage: Stage, waiting: (turns: number) => Promise<void>) => Promise<T>,
): Promise<T> {
  let waiting = 0;
  function reply({ repliesSoFar }: ScriptedCall): ScriptedReply | Promise<never> {
    if (repliesSoFar === 0) return { tools: explored.map(({ path }) => say.read(path)) };
    waiting++;
    return new Promise(() => {});
  }
  return withStage(reply, (stage) => work(stage, (turns) => until(`${turns} turns`, () => waiting >= turns)));
}
