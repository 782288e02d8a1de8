import {
  isDesigning,
  limitsOf,
  verificationOf,
  type ResolvedSettings,
  type SettingsLayer,
  type TicketState,
} from '@capstan/core';
import { fromJson } from '../json.ts';
import type { Store } from '../store.ts';
import type { NewAttachment } from '../tickets/attachments.ts';
import { escalationView } from './inbox.ts';
import { settingsFor } from './repositories.ts';
import { listRounds } from './rounds.ts';
import { ROW_COLUMNS, ticketRow } from './ticket-list.ts';

export async function readTicket(store: Store, id: number) {
  const [row, rounds] = await Promise.all([
    store.db.ticket.findUnique({
      where: { id },
      select: {
        ...ROW_COLUMNS,
        state: true,
        settings: true,
        body: true,
        baseBranch: true,
        sourceUrl: true,
        waitsFor: true,
        description: true,
        escalationId: true,
        attachments: { select: { id: true, kind: true, name: true }, orderBy: { id: 'asc' } },
      },
    }),
    listRounds(store, id),
  ]);
  if (!row) return null;
  const state = fromJson<TicketState>(row.state);
  const own = fromJson<SettingsLayer>(row.settings);
  // A ticket fixes its settings when it starts. Until then, these are the ones that it would get.
  const { settings, sources }: ResolvedSettings = state.base ? state : await settingsFor(store, row.repository.id, own);
  const limits = state.base ? state.limits : limitsOf(settings);
  const summary = ticketRow(row);
  return {
    ...summary,
    escalation: state.escalation && row.escalationId ? escalationView(row.escalationId, state.escalation) : null,
    body: row.body,
    baseBranch: row.baseBranch,
    sourceUrl: row.sourceUrl,
    waitsFor: row.waitsFor.map(String),
    own: { budgetUsd: own.budget ?? null, lane: own.lane ?? null },
    lane: state.lane,
    attachments: row.attachments.map(({ id, kind, name }) => ({
      id: String(id),
      kind: kind as NewAttachment['kind'],
      name,
    })),
    caps: {
      designStreak: { used: state.designStreak, limit: settings.caps.designStreak },
      designRounds: { used: state.designLoop.round, limit: limits.designRounds },
      gateStreak: { used: state.gateStreak.length, limit: settings.caps.gateStreak },
      authorTurns: { used: state.authorTurns, limit: limits.authorTurns },
      budgetUsd: { used: summary.costUsd, limit: summary.budgetUsd },
    },
    rounds,
    design: state.design?.document ?? null,
    evidence: evidenceOf(state),
    emptySignals: rounds.reduce((sum, round) => sum + round.emptySignals, 0),
    pullRequest: state.pullRequest,
    description: row.description,
    settings,
    sources,
  };
}

function evidenceOf(state: TicketState) {
  const { base, attempt, checker, hiddenTests, unseen, excused, rulings, guidance, amendments } = state;
  return {
    base,
    change: attempt?.change.facts ?? null,
    gates: attempt?.gates?.report ?? null,
    verification: attempt ? verificationOf(state) : null,
    checker,
    hiddenTests,
    unseen,
    excused,
    blockers: (isDesigning(state.phase) ? state.designLoop : state.codeLoop).blockers,
    remarks: [...state.codeLoop.remarks, ...state.designLoop.remarks],
    rulings,
    guidance,
    amendments,
  };
}

export const ticketExists = async (store: Store, id: number): Promise<boolean> =>
  (await store.db.ticket.count({ where: { id } })) > 0;

export const readImage = (store: Store, id: number) =>
  store.db.attachment.findFirst({ where: { id, kind: 'image' }, select: { mediaType: true, content: true } });
