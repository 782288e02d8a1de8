import { CLAUDE, openPeer, PEERS, type Peer } from '../peers/peers.ts';
import type { Engine } from '../rig/engine.ts';
import { median, ms, repeated, table, verdict } from '../rig/report.ts';
import { CAPSTAN, capstanScript, FULL_LANE, NO_CHANGE } from '../workload/capstan.ts';
import type { Dialect } from '../workload/parts.ts';
import type { Project } from '../workload/project.ts';
import { playing, withStage } from '../workload/stage.ts';
import { handovers, intervals, type Handover } from './gaps.ts';

const TICKETS = 5;
const STARTS = 9;
const READS = 25;

export async function betweenTurns(folder: string, engine: Engine, project: Project): Promise<void> {
  const all = (await repeated(TICKETS, () => handoversOfTicket(engine, project))).flat();
  const peer = median(await repeated(STARTS, () => startOf(folder, CLAUDE, project)));
  const own = median(all.map((handover) => handover.ms));
  const kindOf = ({ from, to }: Handover) => `${from} to ${to}`;
  const ofKind = (kind: string) => all.filter((handover) => kindOf(handover) === kind).map((handover) => handover.ms);
  table(
    "From one turn's result to the next turn's first request",
    ['', 'Median', 'Target: half the start'],
    [
      [`${CLAUDE.name}, start to first request`, ms(peer), ''],
      [`Capstan, all ${all.length} handovers`, ms(own), verdict(own <= peer / 2)],
      ...[...new Set(all.map(kindOf))].map((kind) => [kind, ms(median(ofKind(kind))), '']),
    ],
  );
}

/** A coder's handover includes its commit and the steps around the gates, but not the gates' own time. */
async function handoversOfTicket(engine: Engine, project: Project): Promise<Handover[]> {
  return withStage(capstanScript({ project, rounds: { design: 3, code: 3 } }), async (stage) => {
    const ticketId = await engine.run(stage, project, FULL_LANE);
    const gates = await engine.store.db.step.findMany({ where: { ticketId, kind: 'gates' }, orderBy: { id: 'asc' } });
    const gatesMs = gates.map(({ startedAt, endedAt }) => Number(endedAt) - Number(startedAt));
    return handovers(stage).map((each) =>
      each.from === 'coder' ? { ...each, ms: each.ms - (gatesMs.shift() ?? 0) } : each,
    );
  });
}

const startOf = (folder: string, peer: Peer, project: Project) =>
  withStage(
    () => ({ text: 'Done.' }),
    async ({ url, times }) => {
      const ask = await openPeer(folder, peer, project.folder, url);
      const startedAt = performance.now();
      await ask(project.ticket.title);
      return Math.min(...times) - startedAt;
    },
  );

export async function afterRead(folder: string, engine: Engine, project: Project): Promise<void> {
  const reading = (say: Dialect) =>
    playing(function* () {
      for (const { path } of project.files.slice(0, READS)) yield { tools: [say.read(path)] };
      return say.finish(NO_CHANGE);
    });
  const medianOf = async (say: Dialect, turn: Parameters<typeof withStage>[1]) => {
    const runs = await repeated(3, () => withStage(reading(say), (stage) => turn(stage).then(() => stage.times)));
    return median(runs.flatMap(intervals));
  };

  const own = await medianOf(CAPSTAN, (stage) => engine.run(stage, project, {}, 'waiting'));
  const peers = new Map<string, number>();
  for (const peer of PEERS) {
    const turn = async ({ url }: { url: string }) => (await openPeer(folder, peer, project.folder, url))('Read.');
    peers.set(peer.name, await medianOf(peer.dialect, turn));
  }
  table(
    'From a reply to the next request, after a file read',
    ['', 'Median', 'Target: the quickest peer'],
    [
      ...[...peers].map(([name, time]) => [name, ms(time), '']),
      ['Capstan, with hold and settlement', ms(own), verdict(own <= Math.min(...peers.values()))],
    ],
  );
}
