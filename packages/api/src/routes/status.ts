import { countLiveWorkers, countOpenSteps, readOverview, totalSpentUsd } from '@capstan/store/queries/installation';
import { countTickets } from '@capstan/store/queries/ticket-list';
import { getHealth, getMetrics, getStatus, live } from '../contract/status.ts';
import { ApiError } from '../errors.ts';
import { exposition, type Metric } from '../metrics.ts';
import { route, sharedRoute } from '../route.ts';
import { describeKeys } from './providers.ts';

const gauge = (name: string, help: string, samples: Metric['samples'] | number): Metric => ({
  name: `capstan_${name}`,
  type: 'gauge',
  help,
  samples: typeof samples === 'number' ? [[{}, samples]] : samples,
});

export const statusRoutes = [
  route(getHealth, async ({ store, query }) => {
    const workers = await countLiveWorkers(store);
    if (workers === 0 && query.worker !== false) {
      throw new ApiError(503, 'No worker is alive. Start one with `capstan worker`.');
    }
    return { ok: true as const, workers };
  }),

  sharedRoute(getStatus, async ({ store, env }) => {
    const [overview, workers, keys] = await Promise.all([
      readOverview(store),
      countLiveWorkers(store),
      describeKeys(store, env),
    ]);
    return { ...overview, workers, hasKey: keys.some(({ source }) => source !== null) };
  }),

  route(getMetrics, async ({ store, metrics, feed, http }) => {
    const [overview, workers, tickets, steps, spentUsd] = await Promise.all([
      readOverview(store),
      countLiveWorkers(store),
      countTickets(store),
      countOpenSteps(store),
      totalSpentUsd(store),
    ]);
    const ticketSamples: Metric['samples'] = Object.entries(tickets).map(([status, count]) => [{ status }, count]);
    const stepSamples: Metric['samples'] = steps.map(({ status, steps: count }) => [{ status }, count]);
    const text = exposition([
      gauge('tickets', 'Tickets, by status.', ticketSamples),
      gauge('steps', 'Steps that have not ended.', stepSamples),
      gauge('escalations_open', 'Inbox items that wait for a person.', overview.inbox),
      gauge('workers_alive', 'Workers with a recent heartbeat.', workers),
      gauge('spent_usd', "Dollars spent in all, without the demo's.", spentUsd),
      gauge('live_viewers', 'Open event streams on this server.', feed.viewers()),
      ...metrics.read(),
    ]);
    return http.body(text, 200, { 'content-type': 'text/plain; version=0.0.4; charset=utf-8' });
  }),

  route(live, ({ feed, http }) =>
    http.body(feed.watch(), 200, {
      'content-type': 'text/event-stream',
      // Compression and proxies would otherwise hold messages back.
      'cache-control': 'no-store, no-transform',
      'x-accel-buffering': 'no',
    }),
  ),
];
