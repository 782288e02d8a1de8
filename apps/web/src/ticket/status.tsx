import type { TicketRow } from '@capstan/api/contract/tickets';
import type { Phase, Reason, Status } from '@capstan/core';
import {
  Circle,
  CircleAlert,
  CircleDashed,
  CircleDot,
  CirclePause,
  CircleX,
  GitMerge,
  GitPullRequest,
  GitPullRequestClosed,
  type LucideIcon,
} from 'lucide-react';
import { label } from '@/format/words';

export const STATUSES: Record<Status, { name: string; icon: LucideIcon; colour: string }> = {
  draft: { name: 'Draft', icon: CircleDashed, colour: 'text-muted' },
  queued: { name: 'Queued', icon: Circle, colour: 'text-muted' },
  running: { name: 'Running', icon: CircleDot, colour: 'text-accent animate-pulse' },
  waiting: { name: 'Waiting', icon: CircleAlert, colour: 'text-warn' },
  pr_open: { name: 'Pull request', icon: GitPullRequest, colour: 'text-good' },
  merged: { name: 'Merged', icon: GitMerge, colour: 'text-violet' },
  closed: { name: 'Closed', icon: GitPullRequestClosed, colour: 'text-muted' },
  cancelled: { name: 'Cancelled', icon: CircleX, colour: 'text-muted' },
};

const PAUSED = { name: 'Paused', icon: CirclePause, colour: 'text-muted' };

export const REASON_NAMES: Record<Reason, string> = {
  design_streak: 'Design streak',
  design_ceiling: 'Design ceiling',
  tests_failing: 'Tests failing',
  turn_budget: 'Out of turns',
  hidden_tests: 'Hidden tests',
  budget: 'Budget',
  question: 'Question',
  approval: 'Approval',
  no_change: 'No change',
  invalid_output: 'Invalid output',
  no_progress: 'No progress',
  provider: 'Provider',
  setup: 'Set-up',
  crashed: 'Crashed',
};

export const PRIORITIES = ['Urgent', 'High', 'Normal', 'Low'];

const IN_ROUNDS: Phase[] = ['design', 'design_review', 'code', 'gates', 'candidates', 'code_review'];

type Standing = Pick<TicketRow, 'status' | 'paused' | 'phase' | 'round' | 'escalation'>;

const lookOf = ({ status, paused }: Standing) =>
  paused && (status === 'queued' || status === 'running') ? PAUSED : STATUSES[status];

export function StatusIcon({ ticket }: { ticket: Standing }) {
  const { icon: Icon, colour, name } = lookOf(ticket);
  return <Icon role="img" aria-label={name} className={colour} />;
}

/** Where a ticket stands, in a few words. */
export function standing(ticket: Standing): string {
  const { status, paused, phase, round, escalation } = ticket;
  const where = IN_ROUNDS.includes(phase) && round > 0 ? ` · round ${round}` : '';
  if (escalation) return REASON_NAMES[escalation.reason] + where;
  return status === 'running' && !paused ? label(phase) + where : lookOf(ticket).name;
}
