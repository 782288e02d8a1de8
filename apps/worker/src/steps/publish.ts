import { describePullRequest } from '@capstan/forge';
import { recordBranch, requireLease } from '@capstan/store';
import { faultPoint } from '../fault-points.ts';
import { restoreCommits } from './commits.ts';
import { recorded, type StepHandler } from './context.ts';

export const publish: StepHandler<'publish'> = async (context) => {
  const { store, mirror, lease, ticket, state, redact } = context;
  const { commit } = recorded(state.attempt?.gates, 'gate result');
  await restoreCommits(context, commit);
  await requireLease(store, lease);
  if ((await mirror.push(commit, ticket.branch)) === 'moved') return { pullRequest: null };
  faultPoint('pushed');

  const { body } = describePullRequest({ ticket, state, costUsd: ticket.spentUsd.toNumber() });
  await recordBranch(store, ticket.id, ticket.branch, redact(body));
  faultPoint('pull_request_opened');
  return { pullRequest: { url: null, number: null, commit } };
};
