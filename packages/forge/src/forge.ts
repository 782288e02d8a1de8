import type { ChangeRequest, PullRequest } from '@capstan/core';

/** Where a pull request goes: a plain git repository, GitHub or Gitea. */
export interface Forge {
  /** Opens the pull request of a pushed branch. If the branch has one already, brings that one up to date. */
  publish(proposal: Proposal): Promise<Pick<PullRequest, 'url' | 'number'>>;
  follow(pullRequest: Followed): Promise<Standing>;
}

export interface Proposal {
  branch: string;
  baseBranch: string;
  /** Known from an earlier round. */
  number: number | null;
  title: string;
  body: string;
}

export interface Followed extends Pick<PullRequest, 'number' | 'commit'> {
  branch: string;
  baseBranch: string;
  /** The commit of the base that the branch is built on. */
  baseCommit: string;
  /** The keys of the requests that the ticket has had already. */
  requestKeys: string[];
  /** A forge takes a moment to see a push, and until then reports on the commit before. */
  justPushed: boolean;
}

export type Standing =
  | { state: 'merged' | 'closed' }
  /** `requests` reads what has been asked for since. It costs more than the state does. */
  | { state: 'open'; requests(): Promise<ChangeRequest[]> };
