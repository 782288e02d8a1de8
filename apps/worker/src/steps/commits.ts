import type { Change } from '@capstan/core';
import { defuse } from '@capstan/forge/description/markdown';
import { loadBundle, saveCommit } from '@capstan/store';
import { SetupError } from '@capstan/workspace';
import { describeChange } from '@capstan/workspace/gates/index';
import { faultPoint } from '../fault-points.ts';
import { persist } from '../persist.ts';
import { baseOf, type StepContext } from './context.ts';

/** Makes sure that this worker's mirror has the base and these commits, whichever worker made them. */
export async function restoreCommits(context: StepContext, ...commits: string[]): Promise<void> {
  const { store, mirror, ticket, signal } = context;
  for (const sha of new Set([baseOf(context).commit, ...commits])) {
    if (await mirror.has(sha)) continue;
    const bundle = await loadBundle(store, ticket.id, sha);
    await (bundle ? mirror.unbundle(bundle) : mirror.fetch(signal));
    if (!(await mirror.has(sha))) {
      throw new SetupError(
        `Commit ${sha} is no longer in the repository: restore it, or cancel this ticket and queue a new one.`,
      );
    }
  }
}

/** Stores a commit for other workers and for the pages. Nothing is pushed until the ticket is published. */
export async function keepCommit(
  context: StepContext,
  sha: string,
  baseCommit = baseOf(context).commit,
): Promise<void> {
  const { store, mirror, ticket, redact } = context;
  if (sha === baseCommit) return;
  const [bundle, files] = await Promise.all([mirror.bundle(sha, [baseCommit]), mirror.diff(baseCommit, sha)]);
  const patch = redact(files.map((file) => file.patch).join(''));
  await persist(() => saveCommit(store, ticket.id, { sha, bundle, patch }));
  faultPoint('commit_made');
}

export async function keepChange(
  context: StepContext,
  commit: string,
  parents: string[],
  baseCommit = baseOf(context).commit,
): Promise<Change> {
  const { mirror, state } = context;
  const [facts, tree, parentTrees] = await Promise.all([
    describeChange(mirror, baseCommit, commit, state.settings),
    mirror.treeOf(commit),
    Promise.all(parents.map((sha) => mirror.treeOf(sha))),
    keepCommit(context, commit, baseCommit),
  ]);
  return { commit, tree, facts, empty: parentTrees.every((parent) => parent === tree) };
}

/** Once they are published, the checker's tests are part of the branch, where a person may change them. */
export async function withCheckerTests(context: StepContext, commit: string): Promise<string> {
  const { checker, pullRequest } = context.state;
  if (checker?.kind !== 'usable' || pullRequest) return commit;
  await restoreCommits(context, checker.tests.commit);
  return context.mirror.overlay(commit, { from: checker.tests.commit, paths: checker.tests.files });
}

const HAS_SUBJECT = /^\w.{0,70}[^.:\n]\n\n\S/;

/** The ticket's title stands in for a subject that the summary lacks. */
export const commitMessage = ({ ticket, redact }: StepContext, summary: string): string =>
  defuse(redact(HAS_SUBJECT.test(summary) ? summary : `${ticket.title}\n\n${summary}`)).replaceAll('\0', '');
