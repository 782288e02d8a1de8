import { healthOf } from '@capstan/core/health/report';
import { whatIf } from '@capstan/core/health/what-if';
import type { Store } from '@capstan/store';
import { examineTickets, USUAL_SAMPLE } from '@capstan/store/health/examinations';
import { getLoopHealth, replayCap } from '../contract/loop-health.ts';
import { route } from '../route.ts';

const sampled = (store: Store, query: { tickets?: number; repository?: number; demo: boolean }) =>
  examineTickets(store, { tickets: query.tickets ?? USUAL_SAMPLE, repositoryId: query.repository, demo: query.demo });

export const loopHealthRoutes = [
  route(getLoopHealth, async ({ store, query }) => healthOf(await sampled(store, query))),
  route(replayCap, async ({ store, query }) => whatIf(await sampled(store, query), query.cap, query.limit)),
];
