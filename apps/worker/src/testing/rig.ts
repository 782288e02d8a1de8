import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { startScriptedModel } from '@capstan/demo';
import { createTickets, loadTicket, registerRepository, resolveEscalation } from '@capstan/store';
import { built } from '@capstan/store/testing/built';
import { createTestStore, TEST_KEY } from '@capstan/store/testing/store';
import { gitIn, temporaryFolder, writeAll } from '@capstan/workspace/testing/project';
import { expect, onTestFailed, onTestFinished, vi } from 'vitest';

export const DUMMY_KEY = 'dummy-key-for-tests';

export const until = (condition) => vi.waitUntil(condition, { timeout: 280_000, interval: 50 });

/** A user's repository, on a branch that is not called main. */
export function makeRepository(files) {
  const folder = temporaryFolder();
  gitIn(folder, 'init', '-q', '-b', 'trunk');
  writeAll(folder, files);
  gitIn(folder, 'add', '-A');
  gitIn(folder, 'commit', '-q', '--allow-empty', '-m', 'First');
  return folder;
}

/** Real workers, each with a home of its own, on a fresh database and a scripted model. */
export async function startRig({ reply, workers = 1, env = {}, ...modelOptions }) {
  const [store, entry, model] = await Promise.all([
    createTestStore(),
    built('worker'),
    startScriptedModel({ reply, ...modelOptions }),
  ]);
  onTestFinished(() => model.close());
  let log = '';
  onTestFailed(() =>
    console.error(
      model.faults.join('\n'),
      log
        .split('\n')
        .filter((line) => !line.includes('"level":30'))
        .join('\n'),
    ),
  );

  function startWorker(ownEnv = {}) {
    const home = temporaryFolder();
    const child = spawn(process.execPath, [entry], {
      env: {
        ...Object.fromEntries(
          ['PATH', 'HOME', 'PYENV_ROOT', 'RUSTUP_HOME', 'CARGO_HOME'].map((name) => [name, process.env[name]]),
        ),
        DATABASE_URL: store.databaseUrl,
        CAPSTAN_HOME: home,
        CAPSTAN_KEY: TEST_KEY,
        ANTHROPIC_API_KEY: DUMMY_KEY,
        ANTHROPIC_BASE_URL: model.url,
        OPENAI_BASE_URL: `${model.url}/v1`,
        ...env,
        ...ownEnv,
      },
    });
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (log += chunk));
    const exited = once(child, 'exit');
    onTestFinished(async () => {
      child.kill('SIGKILL');
      await exited;
    });
    return { child, home, exited };
  }

  const ticket = (id) => loadTicket(store, id);

  async function add(address, fields = {}) {
    const repository = await registerRepository(store, address);
    const [id] = await createTickets(
      store,
      [{ repositoryId: repository.id, title: 'Take the discount once', ...fields }],
      'lead',
    );
    return id;
  }

  /** The ticket, once it has a pull request, waits for a person or has ended. */
  async function settled(id) {
    await until(async () => !['queued', 'running'].includes((await ticket(id)).status));
    expect(model.faults).toEqual([]);
    return ticket(id);
  }

  return {
    store,
    model,
    workers: Array.from({ length: workers }, () => startWorker()),
    startWorker,
    log: () => log,
    ticket,
    add,
    settled,
    run: async (address, fields) => settled(await add(address, fields)),
    async resolve({ id, escalationId }, action, rest = {}) {
      expect(await resolveEscalation(store, escalationId, { action, ...rest }, 'gatekeeper')).toMatchObject({
        kind: 'accepted',
      });
      return settled(id);
    },
    events: async ({ id }, type) =>
      (await store.db.event.findMany({ where: { ticketId: id, type }, orderBy: { seq: 'asc' } })).map(
        ({ data }) => data,
      ),
    /** The first request of each turn that a role has taken. */
    prompts: (role) => model.calls.filter((call) => call.role === role && call.repliesSoFar === 0),
  };
}
