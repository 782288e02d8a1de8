import {
  decide,
  EVENT_VERSION,
  evolve,
  hasEnded,
  isDesigning,
  roleOf,
  type Command,
  type Refusal,
  type TicketEvent,
  type TicketState,
} from '@capstan/core';
import { toJson } from '../json.ts';
import { enqueueNotification } from '../notifications/outbox.ts';
import { signal, type Signal } from '../signals.ts';
import type { Db, Store } from '../store.ts';
import { projectEscalations } from './project-escalations.ts';
import { projectRounds } from './project-rounds.ts';

/** How long a step waits for the one dispatched with it to fill the prompt cache. */
const FOLLOW_SECONDS = 20;

/** `stepIds` are the steps that can start now. */
export type Applied = { kind: 'accepted'; state: TicketState; stepIds: number[] } | Refusal | { kind: 'missing' };

/** One event, with the state that it led to. */
export interface Transition {
  event: TicketEvent;
  after: TicketState;
}

export interface LockedTicket {
  id: number;
  state: TicketState;
  lastSeq: number;
  escalationId: number | null;
}

interface Cause {
  actor: string;
  stepId?: number;
}

/** For commands from people and forges. A step's result comes through `finishStep`. */
export function applyCommand(store: Store, ticketId: number, command: Command, actor: string): Promise<Applied> {
  return store.db.$transaction(async (tx) => {
    // An escalation is always locked before its tickets.
    await tx.$executeRaw`SELECT 1 FROM escalations WHERE id = (SELECT "escalationId" FROM tickets WHERE id = ${ticketId}) FOR UPDATE`;
    const ticket = await lockTicket(tx, ticketId);
    return ticket ? applyLocked(tx, ticket, command, { actor }) : { kind: 'missing' };
  });
}

export async function lockTicket(tx: Db, ticketId: number): Promise<LockedTicket | undefined> {
  const [ticket] = await tx.$queryRaw<LockedTicket[]>`
    SELECT id, state, "lastSeq", "escalationId" FROM tickets WHERE id = ${ticketId} FOR NO KEY UPDATE`;
  return ticket;
}

/** The only way that a ticket changes: its events, state, tables and next steps are written together. */
export async function applyLocked(tx: Db, ticket: LockedTicket, command: Command, cause: Cause): Promise<Applied> {
  // What is decided on must be what is stored, so that replaying the events gives the same state.
  const decision = decide(ticket.state, toJson(command) as Command);
  if (decision.kind === 'refused') return decision;
  const { events, state } = decision;
  if (events.length === 0) return { kind: 'accepted', state, stepIds: [] };

  let after = ticket.state;
  const transitions = events.map((event) => ({ event, after: (after = evolve(after, event)) }));
  await tx.event.createMany({ data: eventRows(ticket, transitions, cause) });
  await projectRounds(tx, ticket.id, transitions);
  const escalationId = await projectEscalations(tx, ticket, transitions, cause.actor);
  const published = events.find((event) => event.type === 'published');
  if (published)
    await enqueueNotification(tx, { kind: 'pull_request', ticketId: ticket.id, url: published.pullRequest.url });
  const cancelled = hasEnded(state.status) ? await cancelSteps(tx, ticket.id) : [];
  const stepIds = await recordSteps(tx, ticket.id, events);
  await tx.ticket.update({
    where: { id: ticket.id },
    data: {
      ...listColumns(state),
      ...times(ticket.state, state),
      lastSeq: ticket.lastSeq + events.length,
      escalationId,
    },
    select: { id: true },
  });

  const signals: Signal[] = [['ticket', ticket.id], ...cancelled.map((id): Signal => ['step', id])];
  // A worker wakes the steps that its own result causes. Anything else, it must be told about.
  if (!cause.stepId || state.status !== 'running') signals.push(['work']);
  await signal(tx, ...signals);
  return { kind: 'accepted', state, stepIds };
}

const eventRows = (ticket: LockedTicket, transitions: Transition[], cause: Cause) =>
  transitions.map(({ event: { type, ...data }, after }, i) => ({
    ...cause,
    ticketId: ticket.id,
    seq: ticket.lastSeq + i + 1,
    version: EVENT_VERSION,
    type,
    turn: after.authorTurns,
    data: toJson(data),
  }));

function listColumns(state: TicketState) {
  const { status, paused, phase, base, limits } = state;
  return {
    state: toJson(state),
    status,
    paused,
    phase,
    round: roundInProgress(state),
    hasCode: state.head !== null && !state.attempt?.change.empty,
    pullRequestUrl: state.pullRequest?.url ?? null,
    ...(base && { budgetUsd: limits.budgetUsd }),
  };
}

function roundInProgress({ phase, active, designLoop, codeLoop }: TicketState): number {
  const authoring = active.includes('design') || active.includes('code');
  return (isDesigning(phase) ? designLoop : codeLoop).round + Number(authoring);
}

function times(before: TicketState, after: TicketState) {
  const now = new Date();
  const firstStart = before.status === 'queued' && after.status === 'running' && after.phase === 'prepare';
  return { updatedAt: now, endedAt: hasEnded(after.status) ? now : null, ...(firstStart && { startedAt: now }) };
}

async function recordSteps(tx: Db, ticketId: number, events: TicketEvent[]): Promise<number[]> {
  const ready: number[] = [];
  for (const event of events) {
    if (event.type !== 'step_dispatched') continue;
    const { step } = event;
    const follows = ready.length > 0 && roleOf(step) !== null;
    const [row] = await tx.$queryRaw<[{ id: number }]>`
      INSERT INTO steps ("ticketId", kind, spec, "runAt")
      VALUES (${ticketId}, ${step.kind}, ${JSON.stringify(step)}::jsonb, now() + make_interval(secs => ${follows ? FOLLOW_SECONDS : 0}))
      RETURNING id`;
    if (!follows) ready.push(row.id);
  }
  return ready;
}

async function cancelSteps(tx: Db, ticketId: number): Promise<number[]> {
  const rows = await tx.step.updateManyAndReturn({
    where: { ticketId, status: { in: ['queued', 'running'] } },
    data: { status: 'cancelled', leaseUntil: null, endedAt: new Date() },
    select: { id: true },
  });
  return rows.map(({ id }) => id);
}
