import { join } from 'node:path';
import type { SettingsLayer } from '@capstan/core';
import { read, SCRIPTED_PRICES, type ScriptedCall } from '@capstan/demo';
import { orchestrate } from '../peers/orchestrate.ts';
import { installPeers, PEERS } from '../peers/peers.ts';
import { withEngine, withStore, type Engine } from '../rig/engine.ts';
import { withFolder } from '../rig/machine.ts';
import { progress, sum, table, usd, verdict } from '../rig/report.ts';
import { CAPSTAN, capstanScript, FULL_LANE } from '../workload/capstan.ts';
import { partOf, type Job } from '../workload/parts.ts';
import { createProject, LARGE, MEDIUM, SMALL, type Project } from '../workload/project.ts';
import { playing, withStage } from '../workload/stage.ts';

/** By rounds of design and of code: the most that Capstan may cost, as a share of the cheapest peer's cost. */
const TARGETS = new Map([
  [1, 0.65],
  [2, 0.5],
  [3, 0.4],
]);

const inputUsd = (calls: ScriptedCall[]) =>
  sum(calls.map((call) => call.usd - ((call.usage?.output ?? 0) * SCRIPTED_PRICES.output) / 1e6));

export async function cost(folder: string): Promise<void> {
  const versions = await installPeers(folder);
  await withFolder(async (home) => {
    const projects = await Promise.all(
      [SMALL, MEDIUM, LARGE].map((size) => createProject(join(home, size.name), size)),
    );
    await withStore(home, true, (store) =>
      withEngine(home, store, async (engine) => {
        await sameWork(folder, engine, projects, versions);
        await lessWork(folder, engine, projects);
        await plannersMap(engine, projects);
      }),
    );
  });
}

const callsOf = (engine: Engine, job: Job, settings: SettingsLayer, script = capstanScript(job)) =>
  withStage(script, async (stage) => {
    await engine.run(stage, job.project, settings);
    return stage.calls;
  });

async function peersUsd(folder: string, job: Job, reviewed: boolean): Promise<number[]> {
  const costs = [];
  for (const peer of PEERS) costs.push(inputUsd(await orchestrate(folder, peer, job, reviewed)));
  return costs;
}

async function sameWork(folder: string, engine: Engine, projects: Project[], versions: string): Promise<void> {
  const rows = [];
  for (const project of projects) {
    for (const [rounds, target] of TARGETS) {
      const job = { project, rounds: { design: rounds, code: rounds } };
      const own = inputUsd(await callsOf(engine, job, FULL_LANE));
      const peers = await peersUsd(folder, job, true);
      const ratio = own / Math.min(...peers);
      const outcome = [ratio.toFixed(3), target.toFixed(2), verdict(ratio <= target)];
      rows.push([project.size.name, `${rounds} and ${rounds}`, ...[own, ...peers].map(usd), ...outcome]);
      progress(`${project.size.name}, ${rounds} and ${rounds}: ${outcome[0]}`);
    }
  }
  const header = ['Workload', 'Rounds', 'Capstan', ...PEERS.map(({ name }) => name), 'Ratio', 'Target', ''];
  table(`Input cost of the same work (${versions})`, header, rows);
}

async function lessWork(folder: string, engine: Engine, projects: Project[]): Promise<void> {
  const rows = [];
  for (const project of projects) {
    const job = { project, rounds: { design: 0, code: 1 } };
    const own = inputUsd(await callsOf(engine, job, {}));
    const peers = await peersUsd(folder, job, false);
    rows.push([project.size.name, ...[own, ...peers].map(usd), (own / Math.min(...peers)).toFixed(2)]);
  }
  const header = ['Workload', 'Capstan', ...PEERS.map(({ name }) => name), 'Ratio'];
  table("Input cost of Capstan's defaults, against a lone peer with no review", header, rows);
}

/** The map's tokens, against the calls by which a planner would learn the same layout. Output counts here. */
async function plannersMap(engine: Engine, projects: Project[]): Promise<void> {
  const plannerOf = (calls: ScriptedCall[]) => calls.filter(({ role }) => role === 'planner');
  const totalUsd = (calls: ScriptedCall[]) => sum(plannerOf(calls).map((call) => call.usd));
  const rows = [];
  for (const project of projects) {
    const job = { project, rounds: { design: 0, code: 1 } };
    const listingFirst = playing(function* (call) {
      if (call.role === 'planner') for (const path of ['.', 'src']) yield { tools: [read(path)] };
      return yield* partOf(job, CAPSTAN, call, call);
    });
    const direct = await callsOf(engine, job, { checker: false });
    const listingUsd = totalUsd(await callsOf(engine, job, { checker: false }, listingFirst)) - totalUsd(direct);

    const mapBytes = /<repository-map>[^]*<\/repository-map>/.exec(direct[0]?.text ?? '')?.[0].length ?? 0;
    const rate = SCRIPTED_PRICES.cacheWrite5m + (plannerOf(direct).length - 1) * SCRIPTED_PRICES.cacheRead;
    const mapUsd = ((mapBytes / 4) * rate) / 1e6;
    rows.push([project.size.name, usd(mapUsd), usd(listingUsd), `${Math.round((100 * mapUsd) / listingUsd)}%`]);
  }
  table("The planner's map", ['Workload', 'The map', 'Two listings', 'Pays if this many planners would list'], rows);
}
