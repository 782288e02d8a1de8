import type { Finding, Ruling } from '../findings.ts';
import { actionsFor, type Escalation, type Resolution } from './escalation.ts';
import type { Resolved, TicketEvent } from './events.ts';
import { leftAfterNoChange } from './resolution.ts';
import type { TicketState } from './state.ts';

/** Says what is wrong with a decision, or null when it can be applied. */
export function faultIn(resolution: Resolution, escalation: Escalation): string | null {
  const { action, note, readings = [], budgetUsd } = resolution;
  const allowed = actionsFor(escalation.reason);
  if (!allowed.includes(action)) return `A ${escalation.reason} escalation takes ${allowed.join(', ')}; not ${action}.`;

  const stranger = resolution.rulings?.find(({ finding }) => !escalation.findings.some(({ id }) => id === finding));
  if (stranger) return `${stranger.finding} is not one of the open findings.`;

  const limitUsd = escalation.budget?.limitUsd ?? 0;
  if (action === 'raise_budget' && (budgetUsd ?? 0) <= limitUsd) {
    return `Give the new total budget, which must be above the present $${limitUsd.toFixed(2)}.`;
  }
  if (action !== 'answer') return null;
  if (!note && !readings.some(Boolean)) return 'Pick a reading, or answer in a note.';
  const unknown = readings.findIndex((reading, i) => reading && !escalation.questions?.[i]?.readings[reading - 1]);
  return unknown < 0 ? null : `Question ${unknown + 1} has no reading ${readings[unknown]}.`;
}

export function resolutionEvents(state: TicketState, escalation: Escalation, resolution: Resolution): TicketEvent[] {
  const { action, note = '', design, budgetUsd } = resolution;
  const { reason } = escalation;
  const agreesNoChange = reason === 'no_change' && action === 'approve';
  const resolved: Resolved = {
    type: 'escalation_resolved',
    reason,
    action,
    note,
    rulings: escalation.findings.flatMap((finding) =>
      rulingOn(finding, resolution, action === 'accept' || agreesNoChange),
    ),
    amendments: action === 'answer' ? amendments(escalation, resolution) : [],
    ...(design && { design }),
    ...(budgetUsd && { budgetUsd }),
  };
  if (action === 'cancel') return [resolved, { type: 'ticket_cancelled' }];
  if (agreesNoChange && leftAfterNoChange(state) === 'nothing')
    return [resolved, { type: 'ticket_closed', why: 'no_change' }];
  return [resolved];
}

function rulingOn({ id, location, claim }: Finding, { rulings }: Resolution, waivesRest: boolean): Ruling[] {
  const given = rulings?.findLast(({ finding }) => finding === id);
  const decision = given?.decision ?? (waivesRest ? 'waive' : null);
  return decision ? [{ finding: { id, location, claim }, decision, note: given?.note ?? '' }] : [];
}

function amendments({ questions = [] }: Escalation, { readings = [], note }: Resolution): Resolved['amendments'] {
  return questions.flatMap(({ question, readings: offered }, i) => {
    const answer = [offered[(readings[i] ?? 0) - 1], note].filter(Boolean).join('\n');
    return answer ? [{ question, answer }] : [];
  });
}
