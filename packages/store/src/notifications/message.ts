import type { Escalation } from '@capstan/core';
import { fromJson } from '../json.ts';
import type { Db } from '../store.ts';

/** What a channel can subscribe to. A reminder goes to those that hear of escalations. */
export const TOPICS = ['escalation', 'pull_request', 'budget_warning'] as const;
export type NotificationTopic = (typeof TOPICS)[number];

export type Notification =
  | { kind: 'escalation' | 'reminder'; escalationId: number }
  /** `url` is null where the branch is the pull request. */
  | { kind: 'pull_request'; ticketId: number; url: string | null }
  /** `repositoryId` is null for the installation's budget. */
  | { kind: 'budget_warning'; month: string; repositoryId: number | null; spentUsd: number; limitUsd: number };

export interface Message {
  type: Notification['kind'] | 'test';
  /** Capstan's own words. */
  headline: string;
  /** Plain text, partly from tickets and models. */
  text: string;
  /** The item's page on the dashboard. */
  path: string;
  data: Record<string, string | number | string[] | null>;
}

/** The same occasion always has the same key. */
export function keyOf(notification: Notification): string {
  switch (notification.kind) {
    case 'escalation':
    case 'reminder':
      return `${notification.kind}/${notification.escalationId}`;
    case 'pull_request':
      return `pull_request/${notification.ticketId}`;
    case 'budget_warning':
      return `budget_warning/${notification.month}/${notification.repositoryId ?? 'all'}/${notification.limitUsd}`;
  }
}

/** Null for the demo's tickets, which nobody needs to hear of. */
export async function compose(db: Db, notification: Notification): Promise<Message | null> {
  switch (notification.kind) {
    case 'escalation':
    case 'reminder':
      return aboutEscalation(db, notification.kind, notification.escalationId);
    case 'pull_request': {
      const { ticketId, url } = notification;
      const { title, repository } = await ticketFacts(db, ticketId);
      if (repository.demo) return null;
      return {
        type: 'pull_request',
        headline: `Ticket ${ticketId} has a pull request`,
        text: `${repository.name}: ${title}`,
        path: `/tickets/${ticketId}`,
        data: { ticketId: String(ticketId), title, repository: repository.name, pullRequestUrl: url },
      };
    }
    case 'budget_warning': {
      const { month, repositoryId, spentUsd, limitUsd } = notification;
      const repository = repositoryId ? await db.repository.findUniqueOrThrow({ where: { id: repositoryId } }) : null;
      return {
        type: 'budget_warning',
        headline: `The budget for ${month} is running out`,
        text: `${repository?.name ?? 'The installation'} has spent $${spentUsd.toFixed(2)} of $${limitUsd.toFixed(2)}.`,
        path: '/spend',
        data: { month, repository: repository?.name ?? null, spentUsd, limitUsd },
      };
    }
  }
}

async function aboutEscalation(db: Db, type: 'escalation' | 'reminder', id: number): Promise<Message | null> {
  const { item, ticketIds } = await db.escalation.findUniqueOrThrow({ where: { id } });
  const { reason, summary, shared } = fromJson<Escalation>(item);
  const [ticketId = 0] = ticketIds;
  const { title, repository } = await ticketFacts(db, ticketId);
  if (repository.demo) return null;
  const who = shared ? 'Capstan' : `Ticket ${ticketId}`;
  return {
    type,
    headline: type === 'reminder' ? `${who} has waited a day for a decision` : `${who} needs a decision`,
    text: shared ? summary : `${repository.name}: ${title}\n${summary}`,
    path: `/inbox?item=${id}`,
    data: { escalationId: String(id), reason, summary, ticketIds: ticketIds.map(String) },
  };
}

const ticketFacts = (db: Db, id: number) =>
  db.ticket.findUniqueOrThrow({
    where: { id },
    select: { title: true, repository: { select: { name: true, demo: true } } },
  });
