import { markWorkerAlive } from '@capstan/store';
import { addTickets } from '@capstan/store/testing/tickets';
import { expect, test, vi } from 'vitest';
import { getHealth, getMetrics, getStatus, live } from '../contract/status.ts';
import { createTestApi } from '../testing/api.ts';

function watch(response: Response) {
  const viewer = { text: '', leave: () => reader.cancel() };
  const reader = response.body!.getReader();
  void (async () => {
    for (let chunk; !(chunk = await reader.read()).done;) viewer.text += Buffer.from(chunk.value).toString();
  })();
  return viewer;
}

const eventually = (check: () => unknown) => vi.waitFor(check, { timeout: 60_000 });

test('health needs a live worker, unless the caller asks only about the server', async () => {
  const { withToken, store, as } = await createTestApi();
  const stranger = withToken();
  await expect(stranger(getHealth)).rejects.toMatchObject({ status: 503 });
  expect(await stranger(getHealth, { query: { worker: false } })).toEqual({ ok: true, workers: 0 });
  await markWorkerAlive(store, 'one');
  expect(await stranger(getHealth)).toEqual({ ok: true, workers: 1 });
  await store.db.worker.updateMany({ data: { seenAt: new Date(Date.now() - 60_000) } });
  expect(getStatus.response.parse(await as('lead')(getStatus))).toMatchObject({ workers: 0, demo: false, inbox: 0 });
});

test('every viewer hears of a change, and is told to start afresh when signals may have been lost', async () => {
  const { as, store } = await createTestApi();
  const api = as('manager');
  const viewers = (await Promise.all(Array.from({ length: 100 }, () => api(live)))).map(watch);
  await addTickets(store);
  await eventually(() => viewers.forEach(({ text }) => expect(text).toMatch(/"resync".*"topic":"ticket","id":"1"/s)));

  await store.db.$executeRaw`
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND query ILIKE 'listen%'`;
  await eventually(() => expect(viewers[0].text.match(/"resync"/g)).toHaveLength(2));

  await Promise.all(viewers.slice(1).map(({ leave }) => leave()));
  const metrics = await (await api(getMetrics)).text();
  expect(metrics).toContain('\ncapstan_live_viewers 1\n');
  expect(metrics).toContain('\ncapstan_tickets{status="queued"} 1\n');
  expect(metrics).toContain('\ncapstan_http_requests_total{method="get",route="/api/v1/live",status="200"} 100\n');
});

test('a request that says it is too large is refused unread', async () => {
  const { app, tokens } = await createTestApi();
  const response = await app.request('/api/v1/tokens', {
    method: 'POST',
    headers: { authorization: `Bearer ${tokens.lead}`, 'content-length': String(2 ** 30) },
    body: new ReadableStream(),
    duplex: 'half',
  });
  expect([response.status, (await response.json()).error.message]).toEqual([413, expect.stringContaining('1 MiB')]);
});
