import type { ChangeRequest } from '@capstan/core';
import { z } from 'zod';
import { clip } from '../text.ts';
import { blockers, CLAIM_LIMIT } from '../findings.ts';
import type { Followed } from '../forge.ts';
import type { Api } from './api.ts';
import { when } from './errors.ts';
import { failedChecks, type FailedCheck } from './failed-checks.ts';
import { failingPart } from './log-excerpt.ts';
import { PAGE_SIZE } from './transport.ts';

const MOST_ANNOTATIONS = 10;

const annotationSchema = z.object({
  path: z.string(),
  start_line: z.number(),
  annotation_level: z.string().nullish(),
  message: z.string().nullish(),
});

/** One request for each check that fails on this commit and not on the base. */
export async function checkRequests(api: Api, sha: string, followed: Followed): Promise<ChangeRequest[]> {
  const keyOf = ({ name }: FailedCheck) => `ci/${sha}/${name}`;
  const failed = (await failedChecks(api, sha)).filter((check) => !followed.requestKeys.includes(keyOf(check)));
  if (failed.length === 0) return [];
  // Mending the base later does not make its failure this change's.
  const inherited = new Set<string>();
  const baseTip = await tipOf(api, followed.baseBranch).catch(when([404], followed.baseCommit));
  for (const base of new Set([followed.baseCommit, baseTip])) {
    for (const { name } of await failedChecks(api, base)) inherited.add(name);
  }

  const requests = new Map<string, ChangeRequest>();
  for (const check of failed.filter(({ name }) => !inherited.has(name))) {
    const findings = [...blockers(check.name, await claimOf(api, check)), ...(await markedLines(api, check))];
    requests.set(keyOf(check), { key: keyOf(check), source: 'ci', findings });
  }
  return [...requests.values()];
}

async function tipOf(api: Api, branch: string): Promise<string> {
  const commit = z.union([z.object({ sha: z.string() }), z.object({ id: z.string() })]);
  const tip = (await api.get(`branches/${branch.split('/').map(encodeURIComponent).join('/')}`, z.object({ commit })))
    .commit;
  return 'sha' in tip ? tip.sha : tip.id;
}

async function claimOf(api: Api, { name, summary, jobId }: FailedCheck): Promise<string> {
  const log = jobId ? await api.tail(`actions/jobs/${jobId}/logs`).catch(when([403, 404, 410], '')) : '';
  const opening = `The check "${clip(name, 200)}" fails on the pull request.`;
  const detail = failingPart([log, summary].filter(Boolean).join('\n'), 2 * CLAIM_LIMIT - 500);
  return detail ? `${opening}\n${detail}` : `${opening} It gives no detail: find what it runs, and run that.`;
}

async function markedLines(api: Api, { annotatedId }: FailedCheck) {
  if (!annotatedId) return [];
  const annotations = await api.get(`check-runs/${annotatedId}/annotations`, z.array(annotationSchema), {
    per_page: PAGE_SIZE,
  });
  // Actions marks the folder .github with the exit code of every failed job.
  return annotations
    .filter(({ annotation_level, path }) => annotation_level === 'failure' && path !== '.github')
    .slice(0, MOST_ANNOTATIONS)
    .flatMap(({ path, start_line, message }) =>
      blockers(`${path}:${start_line}`, clip(message ?? '', CLAIM_LIMIT - 100)),
    );
}
