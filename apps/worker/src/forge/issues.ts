import { describeStatus, isClosed, keepComment, labelledIssues, ticketOfIssue, type Api } from '@capstan/forge';
import { applyCommand } from '@capstan/store';
import * as issues from '@capstan/store/forge/issues';
import { dashboardUrl } from '@capstan/store/forge/links';
import type { Chore, Poll } from './poll.ts';

/** Takes up newly labelled issues, and cancels the tickets of those that were closed before any pull request. */
export async function issueChores({ store, repositoryId }: Poll, api: Api): Promise<Chore[]> {
  const underWay = await issues.issuesUnderWay(store, repositoryId);
  const labelled = await labelledIssues(api);
  const numbers = new Set(labelled.map(({ number }) => number));
  const taken = await issues.issuesWithTickets(store, repositoryId, [...numbers]);

  const cancel = async ({ ticketId, number }: (typeof underWay)[number]) => {
    if (!(await isClosed(api, number))) return;
    await applyCommand(store, ticketId, { type: 'cancel' }, 'forge');
    await issues.markIssueClosed(store, ticketId);
  };
  const take = async (issue: (typeof labelled)[number]) => {
    const ticket = await ticketOfIssue(api, issue);
    if (ticket) await issues.takeIssue(store, { ...ticket, repositoryId });
  };
  return [
    ...underWay.filter(({ number }) => !numbers.has(number)).map((issue) => () => cancel(issue)),
    ...labelled.filter(({ number }) => !taken.has(number)).map((issue) => () => take(issue)),
  ];
}

export async function commentChores({ store, config, repositoryId }: Poll, api: Api): Promise<Chore[]> {
  const dashboard = await dashboardUrl(store, config.env.CAPSTAN_URL);
  return (await issues.staleComments(store, repositoryId)).map((stale) => async () => {
    const { ticketId, createdAt } = stale;
    const text = describeStatus({ ...stale, ticketUrl: dashboard && `${dashboard}/tickets/${ticketId}` });
    // The time keeps two installations that share an account off each other's comments.
    const marker = `capstan ticket ${ticketId} ${createdAt.getTime()}`;
    const commentId = text === stale.comment ? stale.commentId : await keepComment(api, { ...stale, marker, text });
    await issues.recordComment(store, { ...stale, commentId, comment: text });
  });
}
