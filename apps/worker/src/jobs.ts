import { admitTickets, expireRecords, markWorkerAlive, requeueExpiredSteps } from '@capstan/store';
import { examineTickets, USUAL_SAMPLE } from '@capstan/store/health/examinations';
import { renewMonthlyBudgets } from '@capstan/store/ledger/budgets';
import { chargeAbandonedHolds } from '@capstan/store/ledger/settle';
import { warnOfBudgets } from '@capstan/store/ledger/warnings';
import { FORGE_JOBS } from './forge/jobs.ts';
import type { Host } from './host.ts';
import type { Job } from './repeat.ts';

export const JOBS: Job[] = [
  { name: 'heartbeat', everySeconds: 5, run: ({ store, id }) => markWorkerAlive(store, id) },
  { name: 'start work', everySeconds: 1, on: ['work'], run: startWork },
  { name: 'recover steps', everySeconds: 2, run: recoverSteps },
  {
    name: 'renew budgets',
    everySeconds: 60,
    on: ['budget', 'escalation'],
    run: ({ store }) => renewMonthlyBudgets(store),
  },
  { name: 'warn of budgets', everySeconds: 10, run: ({ store }) => warnOfBudgets(store) },
  {
    name: 'examine tickets',
    everySeconds: 60,
    run: ({ store }) => examineTickets(store, { tickets: USUAL_SAMPLE, demo: false }),
  },
  { name: 'expire records', everySeconds: 3600, run: ({ store }) => expireRecords(store) },
  { name: 'reclaim disk', everySeconds: 300, run: ({ workspace }) => workspace.reclaim() },
  ...FORGE_JOBS,
];

async function startWork({ store, queue }: Host): Promise<void> {
  await admitTickets(store);
  await queue.wakeDue();
}

async function recoverSteps({ store }: Host): Promise<void> {
  await requeueExpiredSteps(store);
  await chargeAbandonedHolds(store);
}
