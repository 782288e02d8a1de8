import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readdir, rename } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { seeded } from '@capstan/core/testing/seeded';
import { startScriptedModel } from '@capstan/demo';
import { createTickets, LEASE_SECONDS, openStore, registerRepository, resolveEscalation } from '@capstan/store';
import { startCluster } from '@capstan/store/cluster';
import { migrate } from '@capstan/store/migrate';
import { removeAll } from '@capstan/workspace/disk/files';
import { gitIn, writeAll } from '@capstan/workspace/testing/project';
import { audit } from './audit.ts';
import { PROJECT, unreliableModel } from './job.ts';

const KEY = 'a key that only the chaos run uses';
const TIGHT_BUDGET_USD = 0.1;
/** A killed worker may still have a request on its way to the model. */
const AFTERMATH_MS = 2000;

/** Runs tickets while workers, Postgres, checkouts and the model all fail. The seed fixes what fails, but not the timing. */
export async function runChaos({
  entry,
  seed,
  tickets: count,
  workers: workerCount,
  everySeconds,
  progress = (_line) => {},
}) {
  const random = seeded(seed);
  const folder = await mkdtemp(join(tmpdir(), 'capstan-chaos-'));
  const repository = join(folder, 'project');
  gitIn(folder, 'init', '-q', '-b', 'trunk', repository);
  writeAll(repository, PROJECT);
  gitIn(repository, 'add', '-A');
  gitIn(repository, 'commit', '-q', '-m', 'First');

  const clusterFolder = await mkdtemp(join(tmpdir(), 'capstan-chaos-db-'));
  let cluster = await startCluster(clusterFolder, { throwaway: true });
  await migrate(cluster.url);
  const store = await openStore(cluster.url, { encryptionKey: KEY });
  const model = await startScriptedModel({ reply: unreliableModel(seeded(seed + 1)) });
  const disruptions = [];
  const unexpectedExits = [];

  function startWorker(i) {
    const [home, key] = [join(folder, `home-${i}`), `key-of-worker-${i}`];
    const env = {
      PATH: process.env.PATH,
      DATABASE_URL: cluster.url,
      CAPSTAN_HOME: home,
      CAPSTAN_KEY: KEY,
      ANTHROPIC_API_KEY: key,
      ANTHROPIC_BASE_URL: model.url,
    };
    const child = spawn(process.execPath, [entry], { env, stdio: ['ignore', 'ignore', 'pipe'] });
    let errors = '';
    child.stderr.on('data', (chunk) => (errors += chunk));
    const exited = once(child, 'close').then(
      ([code, signal]) =>
        signal === 'SIGKILL' || unexpectedExits.push(`worker ${i} ended with ${signal ?? code}: ${errors}`),
    );
    return { i, home, key, child, exited, frozen: false };
  }
  const workers = Array.from({ length: workerCount }, (_, i) => startWorker(i));

  const FAULTS = {
    async kill({ i, child, exited }) {
      child.kill('SIGKILL');
      await exited;
      workers[i] = startWorker(i);
    },
    async freeze(worker) {
      worker.frozen = worker.child.kill('SIGSTOP');
      await sleep((LEASE_SECONDS + 5) * 1000);
      worker.frozen = !worker.child.kill('SIGCONT');
    },
    async restartPostgres() {
      await cluster.stop();
      cluster = await startCluster(clusterFolder, { throwaway: true, port: cluster.port });
    },
    async deleteCheckouts({ home }) {
      for (const name of await readdir(home).catch(() => [])) {
        const gone = join(folder, `deleted-${disruptions.length}-${name}`);
        await rename(join(home, name), gone);
        await removeAll(gone).catch(() => {});
      }
    },
  };

  const pending = [];
  async function disrupt(kind) {
    const worker = random.pick(workers.filter(({ frozen }) => !frozen));
    const disruption = { kind, key: kind === 'restartPostgres' ? null : worker.key, from: Date.now(), until: Infinity };
    disruptions.push(disruption);
    const over = FAULTS[kind](worker).then(() => (disruption.until = Date.now() + AFTERMATH_MS));
    if (kind === 'freeze') pending.push(over);
    else await over;
  }

  try {
    const startedAt = Date.now();
    await store.db.installation.updateMany({ data: { runningLimit: 8 * workerCount } });
    const { id: repositoryId } = await registerRepository(store, repository);
    const fields = Array.from({ length: count }, (_, i) => ({
      repositoryId,
      title: 'Greet',
      settings: { budget: i % 10 ? 10 : TIGHT_BUDGET_USD },
    }));
    const ids = await createTickets(store, fields, 'chaos');
    const budgets = new Map(ids.map((id, i) => [id, [{ limitUsd: fields[i].settings.budget, until: Infinity }]]));
    const escalations = {};

    async function clearInbox() {
      for (const { id, reason, item, ticketIds } of await store.db.escalation.findMany({
        where: { resolvedAt: null },
      })) {
        escalations[reason] = (escalations[reason] ?? 0) + 1;
        if (!item.budget) progress(`Ticket ${ticketIds[0]} stopped: ${reason}, ${item.detail}`);
        const budgetUsd = item.budget && item.budget.limitUsd + 10;
        if (budgetUsd) {
          budgets.get(ticketIds[0]).at(-1).until = Date.now();
          budgets.get(ticketIds[0]).push({ limitUsd: budgetUsd, until: Infinity });
        }
        const { kind } = await resolveEscalation(
          store,
          id,
          { action: budgetUsd ? 'raise_budget' : 'retry', budgetUsd },
          'chaos',
        );
        if (kind !== 'accepted')
          throw new Error(`Ticket ${ticketIds[0]} stopped for no good reason: ${JSON.stringify(item)}`);
      }
    }

    // Faults come in shuffled rounds of all four kinds, and stop near the end so that the run can finish.
    const kinds = [];
    while (model.calls.length === 0 && unexpectedExits.length === 0) await sleep(100);
    for (let done = 0; done < count && unexpectedExits.length === 0;) {
      if (disruptions.length < 4 || done < count * 0.9 - 8 * workerCount) {
        if (kinds.length === 0) kinds.push(...Object.keys(FAULTS));
        const [kind] = kinds.splice(random.below(kinds.length), 1);
        if (kind !== 'freeze' || workers.filter(({ frozen }) => !frozen).length > 1) await disrupt(kind);
      }
      await sleep(everySeconds * 1000);
      await clearInbox();
      done = await store.db.ticket.count({ where: { status: 'pr_open', heldUsd: 0 } });
      progress(`${done} of ${count} tickets, ${disruptions.length} faults, the last ${disruptions.at(-1).kind}`);
    }
    await Promise.all(pending);

    const rows = await store.db.ticket.findMany({ select: { id: true, spentUsd: true } });
    const tickets = rows.map(({ id, spentUsd }) => ({ id, chargedUsd: spentUsd.toNumber(), budgets: budgets.get(id) }));
    const { breaches, repeatedTurns } = audit({ tickets, calls: model.calls, repository, disruptions });
    return {
      breaches: [...unexpectedExits, ...model.faults, ...breaches],
      seconds: Math.round((Date.now() - startedAt) / 1000),
      faults: Object.fromEntries(
        Object.keys(FAULTS).map((name) => [name, disruptions.filter(({ kind }) => kind === name).length]),
      ),
      calls: model.calls.length,
      modelFaults: model.calls.filter(({ fault }) => fault).length,
      repeatedTurns,
      escalations,
      billedUsd: model.spent(),
      chargedUsd: tickets.reduce((sum, { chargedUsd }) => sum + chargedUsd, 0),
    };
  } finally {
    for (const { child } of workers) child.kill('SIGKILL');
    await Promise.all([...workers.map(({ exited }) => exited), model.close(), store.close()]);
    await cluster.stop();
    await Promise.all([removeAll(folder), removeAll(clusterFolder)]);
  }
}
