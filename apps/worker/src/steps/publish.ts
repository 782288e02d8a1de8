import { describePullRequest, type Forge } from '@capstan/forge';
import { applyCommand, recordBranch, requireLease } from '@capstan/store';
import { issueOf } from '@capstan/store/forge/issues';
import { dashboardUrl } from '@capstan/store/forge/links';
import { pollSoon } from '@capstan/store/forge/watches';
import { faultPoint } from '../fault-points.ts';
import { openForge } from '../forge/open-forge.ts';
import { patiently } from '../forge/patiently.ts';
import { restoreCommits } from './commits.ts';
import { baseOf, recorded, type StepContext, type StepHandler } from './context.ts';

/** Pushes the branch and opens its pull request. Each part can be repeated after a crash. */
export const publish: StepHandler<'publish'> = async (context) => {
  const { store, mirror, lease, ticket, state, signal } = context;
  const { commit } = recorded(state.attempt?.gates, 'gate result');
  const place = { branch: ticket.branch, baseBranch: baseOf(context).branch };
  const fence = () => requireLease(store, lease);
  const forge = () => openForge(store, context, { signal, beforeWrite: fence });

  const outcome = await patiently(context, async () => {
    await restoreCommits(context, commit);
    await endIfOver(context, forge());
    await fence();
    return mirror.push(commit, ticket.branch, signal);
  });
  if (outcome === 'moved') return { pullRequest: null };
  faultPoint('pushed');

  const { title, body } = await describe(context);
  const number = state.pullRequest?.number ?? null;
  const opened = await patiently(context, () => forge().publish({ ...place, number, title, body }));
  faultPoint('pull_request_opened');
  await recordBranch(store, ticket.id, ticket.branch, body);
  // Each worker has its own copy of the demo's repository.
  if (!ticket.repository.demo) await pollSoon(store, ticket.repositoryId);
  return { pullRequest: { ...opened, commit } };
};

/** A merge that no poll has seen yet must not bring its branch back. Ending the ticket also ends this step's lease. */
async function endIfOver(context: StepContext, forge: Forge) {
  const { store, ticket, state } = context;
  const { pullRequest, requestKeys } = state;
  if (!pullRequest) return;
  const { branch: baseBranch, commit: baseCommit } = baseOf(context);
  const followed = { ...pullRequest, branch: ticket.branch, baseBranch, baseCommit, requestKeys, justPushed: false };
  const standing = await forge.follow(followed);
  if (standing.state === 'open') return;
  await applyCommand(store, ticket.id, { type: standing.state === 'merged' ? 'mark_merged' : 'mark_closed' }, 'forge');
}

async function describe({ store, config, ticket, state, redact }: StepContext) {
  const [dashboard, issue] = await Promise.all([
    dashboardUrl(store, config.env.CAPSTAN_URL),
    issueOf(store, ticket.id),
  ]);
  // Secrets go first: escaping or cutting one would keep it from being recognised.
  const clean = JSON.parse(
    JSON.stringify({ ticket: { id: ticket.id, title: ticket.title }, state }, (_, value: unknown) =>
      typeof value === 'string' ? redact(value) : value,
    ),
  ) as Pick<StepContext, 'ticket' | 'state'>;
  return describePullRequest({
    ...clean,
    costUsd: ticket.spentUsd.toNumber(),
    ticketUrl: dashboard && `${dashboard}/tickets/${ticket.id}`,
    issueNumber: issue?.number,
  });
}
