import { plural } from '@capstan/core/plural';
import type { Finding, Ruling, TicketState } from '@capstan/core';
import { clip, oneLine } from '../text.ts';
import { describeEvidence } from './evidence.ts';
import { bullets, code, defuse, dollars, phrase, prose } from './markdown.ts';

const TITLE_LIMIT = 250;
const RULED = { waive: 'Waived', uphold: 'Upheld', defer: 'Deferred' };

export interface Described {
  ticket: { id: number; title: string };
  state: TicketState;
  costUsd: number;
  /** The ticket's page on the dashboard. */
  ticketUrl?: string | null;
  /** The issue of this repository that a merge closes. */
  issueNumber?: number | null;
}

/** Every part has a limit of its own, and together they stay within GitHub's 65,536 characters. */
export function describePullRequest(described: Described): { title: string; body: string } {
  const { ticket, state, issueNumber } = described;
  const remarks = [...state.codeLoop.remarks, ...state.designLoop.remarks];
  const answers = state.amendments.map(({ question, answer }) => `${phrase(question)} **${phrase(answer)}**`);
  const parts = [
    section('Changed tests: read these first', bullets(changedTests(state), 5000)),
    section('Summary', prose(clip(state.attempt?.summary ?? '', 4000))),
    issueNumber ? `Closes #${issueNumber}` : '',
    section('Evidence', describeEvidence(state)),
    section('Open findings that do not block', bullets(remarks.map(remark), 8000)),
    section('Rulings', bullets(state.rulings.map(ruling), 6000)),
    section('Questions that a person answered', bullets(answers, 4000)),
    `---\n\n${footer(described)}`,
  ];
  return { title: clip(defuse(oneLine(ticket.title)), TITLE_LIMIT), body: `${parts.filter(Boolean).join('\n\n')}\n` };
}

const section = (heading: string, content: string) => content && `## ${heading}\n\n${content}`;

function changedTests({ attempt }: TicketState): string[] {
  if (!attempt) return [];
  const { changedTests: changed, disabledTests } = attempt.change.facts;
  const gone = new Set([...(attempt.gates?.report.missing ?? []), ...disabledTests]);
  return [
    ...[...gone].map((name) => `${code(name)}: **removed, skipped or weakened**, with a gatekeeper's approval`),
    ...changed.map((path) => `${code(path)}: existing lines changed`),
  ];
}

const place = (location: string) => (location ? ` ${code(location)}` : '');

const remark = ({ id, severity, location, claim }: Finding) =>
  `**${id}** (${severity})${place(location)}: ${phrase(claim)}`;

const ruling = ({ finding, decision, note }: Ruling) =>
  `${RULED[decision]} **${finding.id}**${place(finding.location)}: ${phrase(finding.claim)}${note && ` (${phrase(note)})`}`;

function footer({ ticket, ticketUrl, state, costUsd }: Described): string {
  const name = `Capstan ticket ${ticket.id}`;
  return [
    ticketUrl ? `[${name}](${ticketUrl})` : name,
    state.lane === 'quick' ? 'quick lane' : plural(state.designLoop.round, 'design round'),
    plural(state.codeLoop.round, 'code round'),
    `cost ${dollars(costUsd)} of ${dollars(state.limits.budgetUsd)}`,
  ].join(' · ');
}
