import type { CheckSubject, RepositoryCheck } from '@capstan/core/repository-check';
import { finishRepositoryCheck, getRepository, WrongKeyError, type ClaimedStep } from '@capstan/store';
import { DEFAULT_SETTINGS } from '@capstan/core';
import { SetupError } from '@capstan/workspace';
import { checkRepository } from '@capstan/workspace/gates/index';
import type { Host } from '../host.ts';
import { persist } from '../persist.ts';
import { openSite } from '../site.ts';
import { readBase } from './prepare.ts';

const UNREAD: CheckSubject = { commit: '', commands: { setup: null, test: null, checks: [] }, detected: {}, file: {} };

/** Tests the grader: runs a repository's gates with no model. */
export async function checkRepositoryStep(
  host: Host,
  repositoryId: number,
  claimed: ClaimedStep,
  signal: AbortSignal,
): Promise<void> {
  const check =
    claimed.lostLeases < DEFAULT_SETTINGS.caps.expiredLeases
      ? await checkOf(host, repositoryId, signal)
      : stopped(UNREAD, `The check was lost each time a worker took it up. ${claimed.error ?? ''}`);
  await persist(() => finishRepositoryCheck(host.store, claimed, repositoryId, check));
}

async function checkOf(host: Host, repositoryId: number, signal: AbortSignal): Promise<RepositoryCheck> {
  const repository = await getRepository(host.store, repositoryId);
  let subject = UNREAD;
  try {
    const context = { ...host, ...(await openSite(host, repository, signal)) };
    const { commit, settings, detected, file } = await readBase(context, repository);
    const { setup, test, checks } = settings;
    subject = { commit, commands: { setup, test, checks }, detected, file };
    const bench = { ...context, baseCommit: commit, settings };
    return { ...subject, ...(await checkRepository(bench, repository.acknowledgedFailures)) };
  } catch (error) {
    if (error instanceof SetupError || error instanceof WrongKeyError) return stopped(subject, error.message);
    throw error;
  }
}

const stopped = (subject: CheckSubject, summary: string): RepositoryCheck => ({
  ...subject,
  ok: false,
  trust: 'no_command',
  tests: { passed: 0, failed: 0, skipped: 0 },
  failures: [],
  needsAcknowledgement: false,
  trials: [{ name: 'base', outcome: 'failed', summary }],
  durationMs: 0,
});
