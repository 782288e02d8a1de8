import { lensOf, phaseOf, roleOf, roundOf, type Design, type Step, type TranscriptEntry } from '@capstan/core';
import type { Step as StepRow } from '../generated/client.ts';
import { fromJson } from '../json.ts';
import type { Store } from '../store.ts';
import { pageById, pageOf, type PageRequest } from './page.ts';
import { SUBJECT_OF } from './rounds.ts';

export async function listSteps(store: Store, ticketId: number, page: PageRequest) {
  const { where, ...order } = pageById(page, 'asc');
  const [rows, usage] = await Promise.all([
    store.db.step.findMany({ where: { ...where, ticketId }, ...order }),
    usageByStep(store, ticketId),
  ]);
  return pageOf(rows, page.limit, (row) => stepView(row, usage));
}

export async function readStep(store: Store, id: number) {
  const row = await store.db.step.findUnique({ where: { id } });
  if (!row?.ticketId) return null;
  const [usage, declared] = await Promise.all([
    usageByStep(store, row.ticketId),
    // Authors take turns, so the designs that came before a step are those of steps with lower ids.
    store.db.event.findFirst({
      where: { ticketId: row.ticketId, type: { in: ['plan_submitted', 'design_submitted'] }, stepId: { lt: id } },
      orderBy: { seq: 'desc' },
      select: { data: true },
    }),
  ]);
  const readSet = declared ? fromJson<{ design: Design }>(declared.data).design.readSet : [];
  return { ...stepView(row, usage), readSet };
}

const usageByStep = (store: Store, ticketId: number) =>
  store.db.call.groupBy({
    by: ['stepId'],
    where: { ticketId },
    _count: true,
    _max: { model: true },
    _sum: {
      costUsd: true,
      inputTokens: true,
      cacheReadTokens: true,
      cacheWrite5mTokens: true,
      cacheWrite1hTokens: true,
      outputTokens: true,
    },
  });

function stepView(row: StepRow, usage: Awaited<ReturnType<typeof usageByStep>>) {
  const step = fromJson<Step>(row.spec);
  const used = usage.find(({ stepId }) => stepId === row.id);
  const sum = used?._sum;
  return {
    id: String(row.id),
    ticketId: String(row.ticketId),
    kind: row.kind,
    role: roleOf(step),
    lens: lensOf(step),
    phase: phaseOf(step),
    subject: SUBJECT_OF[phaseOf(step)] ?? null,
    round: roundOf(step),
    status: row.status as 'queued' | 'running' | 'done' | 'failed' | 'cancelled',
    failure: row.failure,
    error: row.error,
    model: used?._max.model ?? null,
    calls: used?._count ?? 0,
    costUsd: sum?.costUsd?.toNumber() ?? 0,
    tokens: {
      input: sum?.inputTokens ?? 0,
      cacheRead: sum?.cacheReadTokens ?? 0,
      cacheWrite: (sum?.cacheWrite5mTokens ?? 0) + (sum?.cacheWrite1hTokens ?? 0),
      output: sum?.outputTokens ?? 0,
    },
    createdAt: row.createdAt.toISOString(),
    startedAt: row.startedAt?.toISOString() ?? null,
    endedAt: row.endedAt?.toISOString() ?? null,
  };
}

export async function listTranscript(store: Store, stepId: number, page: PageRequest) {
  if (!(await store.db.step.count({ where: { id: stepId } }))) return null;
  const { where, ...order } = pageById(page, 'asc');
  const rows = await store.db.transcriptEntry.findMany({ where: { ...where, stepId }, ...order });
  return pageOf(rows, page.limit, ({ id, at, entry }) => ({
    id: String(id),
    at: at.toISOString(),
    entry: fromJson<TranscriptEntry>(entry),
  }));
}
