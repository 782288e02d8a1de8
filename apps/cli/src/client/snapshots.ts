import type { Ticket } from '@capstan/api/contract/tickets';
import { describeEvent } from '@capstan/api/decision-log';
import { evolve, lensOf, NEW_TICKET, roleOf, roundOf, type Step, type TicketEvent } from '@capstan/core';

/** One commit of an export: the files that it adds or changes. */
export interface Snapshot {
  message: string;
  at: string;
  files: Record<string, string>;
}

interface Recorded {
  line: string;
  at: string;
  actor: string;
  stepId: string | undefined;
  event: TicketEvent;
}

const json = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`;

/** Replays a ticket's events: a snapshot for the ticket as written, one for each turn, and one for what came after. */
export function snapshotsOf(ticket: Ticket, lines: string[], patches: Map<number, string>): Snapshot[] {
  let state = NEW_TICKET;
  let events = '';
  let decisions = '# Decisions\n';
  const snapshots: Snapshot[] = [];
  let files: Snapshot['files'] = { 'ticket.md': `# ${ticket.title}\n\n${ticket.body}\n` };

  function take(message: string, at: string): void {
    const standing = { 'state.json': json(state), 'events.jsonl': events, 'decisions.md': decisions };
    const design = state.design && { 'design.md': `${state.design.document}\n` };
    snapshots.push({ message, at, files: { ...files, ...standing, ...design } });
    files = {};
  }

  take(`Add ticket ${ticket.id}`, ticket.createdAt);
  const recorded = lines.map(parse);
  let turn: Step | null = null;
  for (const [i, { line, at, actor, stepId, event }] of recorded.entries()) {
    state = evolve(state, event);
    events += `${line}\n`;
    decisions += logEntry(event, at, actor);
    Object.assign(files, filesOf(event, ticket, patches));
    if ((event.type === 'step_ended' || event.type === 'step_failed') && roleOf(event.step)) turn = event.step;

    const next = recorded[i + 1];
    if (!next) files['rounds.json'] = json(ticket.rounds);
    // A turn's commit holds all that its result caused, such as a verdict.
    const turnOver = turn && next?.stepId !== stepId;
    if (turnOver || !next) take(turn ? turnName(turn) : `Leave the ticket ${state.status}`, at);
    if (turnOver) turn = null;
  }
  return snapshots;
}

function parse(line: string): Recorded {
  const parsed = JSON.parse(line) as Omit<Recorded, 'event'> & Record<string, unknown>;
  const { event: type, at, actor, stepId, run: _run, turn: _turn, seq: _seq, version: _version, ...data } = parsed;
  return { line, at, actor, stepId, event: { type, ...data } as TicketEvent };
}

const turnName = (step: Step) => `${roleOf(step)}, round ${roundOf(step)}${lensOf(step) ? ` (${lensOf(step)})` : ''}`;

function logEntry(event: TicketEvent, at: string, actor: string): string {
  const entry = describeEvent(event);
  if (!entry) return '';
  const details = entry.details.map((detail) => `\n  - ${detail.replaceAll('\n', '\n    ')}`);
  return `\n- ${at}, ${actor}: ${entry.summary}${details.join('')}\n`;
}

function filesOf(event: TicketEvent, { description }: Ticket, patches: Map<number, string>): Snapshot['files'] {
  switch (event.type) {
    case 'plan_submitted':
      return { 'rounds/plan.md': `${event.design.document}\n` };
    case 'verdict_reached': {
      const { subject, round, decision, resolved, findings } = event;
      return {
        [`rounds/${subject}-${round}/findings.json`]: json(findings),
        [`rounds/${subject}-${round}/verdict.json`]: json({ decision, resolved }),
      };
    }
    case 'tests_run': {
      const { round, candidate, report } = event;
      const patch = patches.get(round);
      return {
        [`rounds/code-${round}/gates${candidate ? `-${candidate}` : ''}.json`]: json(report),
        ...(patch && { [`rounds/code-${round}/change.diff`]: patch }),
      };
    }
    case 'published':
      return description ? { 'pull-request.md': description } : {};
    default:
      return {};
  }
}
