import type { Client } from '@capstan/api/client';
import { getBudgets } from '@capstan/api/contract/budgets';
import { getInboxItem, listInbox } from '@capstan/api/contract/inbox';
import { getLoopHealth, replayCap } from '@capstan/api/contract/loop-health';
import { getLikelyCost, getSpend, listSpendTickets, listTicketCalls } from '@capstan/api/contract/spend';
import { getMetrics, getStatus } from '@capstan/api/contract/status';
import { countTickets, getTicket, listTickets } from '@capstan/api/contract/tickets';
import * as timeline from '@capstan/api/contract/timeline';
import { addMonths } from '@capstan/core/money/month';
import { ms, percentile, repeated, table, timeOf, verdict } from '../rig/report.ts';

const WARM_UP = 5;
const SAMPLES = 40;
const TARGET_MS = 100;
const TARGET_GROWTH = 2;

export type Timings = Map<string, number>;

/** Calls that take an id are given another each time, so that they do not time one cached row. */
async function callsOf(api: Client): Promise<Record<string, (sample: number) => Promise<unknown>>> {
  const limit = WARM_UP + SAMPLES;
  const tickets = await api(listTickets, { query: { status: ['merged'], order: 'cost', limit } });
  const items = await api(listInbox, { query: { limit } });
  const ticket = (sample: number) => ({ id: tickets.items[sample]?.id ?? '' });
  const steps = await api(timeline.listSteps, { params: ticket(0), query: { limit } });
  // Only the original tickets have transcripts.
  const planned = (await api(timeline.listSteps, { params: { id: '1' } })).items.find(({ kind }) => kind === 'plan');
  const month = addMonths((await api(getSpend)).month, -1);
  return {
    'Every page: status': () => api(getStatus),
    'Queue: newest': () => api(listTickets),
    'Queue: dearest': () => api(listTickets, { query: { order: 'cost' } }),
    'Queue: filtered': () => api(listTickets, { query: { status: ['waiting'], label: 'bug', order: 'updated' } }),
    'Queue: search': () => api(listTickets, { query: { search: 'refund paging' } }),
    'Queue: search with no match': () => api(listTickets, { query: { search: 'zeppelin' } }),
    'Queue: counts': () => api(countTickets),
    Ticket: (n) => api(getTicket, { params: ticket(n) }),
    'Ticket: steps': (n) => api(timeline.listSteps, { params: ticket(n) }),
    'Ticket: one step': (n) => api(timeline.getStep, { params: { id: steps.items[n]?.id ?? '' } }),
    'Ticket: transcript': () => api(timeline.listTranscript, { params: { id: planned?.id ?? '' } }),
    'Ticket: round': (n) => api(timeline.getRound, { params: { ...ticket(n), subject: 'design', number: 2 } }),
    'Ticket: diff': (n) => api(timeline.getCodeDiff, { params: ticket(n) }),
    'Ticket: decisions': (n) => api(timeline.listDecisions, { params: ticket(n) }),
    'Ticket: calls': (n) => api(listTicketCalls, { params: ticket(n) }),
    'Inbox: open': () => api(listInbox),
    'Inbox: resolved': () => api(listInbox, { query: { state: 'resolved' } }),
    'Inbox: item': (n) => api(getInboxItem, { params: { id: items.items[n]?.id ?? '' } }),
    'Inbox: likely cost': () => api(getLikelyCost, { params: { id: '2' }, query: { reason: 'design_streak' } }),
    'Spend: this month': () => api(getSpend),
    'Spend: a whole month': () => api(getSpend, { query: { month } }),
    "Spend: a month's tickets": () => api(listSpendTickets, { query: { month } }),
    "Spend: a role's tickets": () => api(listSpendTickets, { query: { month, slice: 'role', key: 'coder' } }),
    'Spend: budgets': () => api(getBudgets),
    Health: () => api(getLoopHealth),
    'Health: what if': () => api(replayCap, { query: { cap: 'budget', limit: 1 } }),
    Metrics: async () => (await api(getMetrics)).text(),
  };
}

export async function timeApi(api: Client): Promise<Timings> {
  const timings: Timings = new Map();
  for (const [name, call] of Object.entries(await callsOf(api))) {
    const times = await repeated(WARM_UP + SAMPLES, (sample) => timeOf(() => call(sample)));
    timings.set(name, percentile(times.slice(WARM_UP), 0.95));
  }
  return timings;
}

export function reportApi(tenth: Timings, full: Timings): void {
  const rows = [...full].map(([name, time]) => {
    const before = tenth.get(name) ?? NaN;
    return [name, ms(before), ms(time), verdict(time <= TARGET_MS), verdict(time <= before * TARGET_GROWTH)];
  });
  const header = ['Call', 'A tenth', 'Full size', `Target: ${TARGET_MS} ms`, 'Target: twice the tenth'];
  table('API calls, 95th percentile', header, rows);
}
