import type { ChangeRequest } from '@capstan/core';
import { z } from 'zod';
import { clip } from '../description/markdown.ts';
import { blockers, CLAIM_LIMIT } from '../findings.ts';
import type { Followed } from '../forge.ts';
import type { Api } from './api.ts';
import { when } from './errors.ts';
import { failingPart } from './log-excerpt.ts';

/** A check that was cancelled, skipped or waits for a person says nothing against the code. */
const FAILED = ['failure', 'error', 'timed_out'];
const MOST_ANNOTATIONS = 10;

interface FailedCheck {
  name: string;
  summary: string;
  /** The Actions job whose log tells more. */
  jobId?: number;
  /** The check run, if it marks lines. */
  annotatedId?: number;
}

const text = z.string().nullish();
const jobSchema = z.object({ id: z.number(), name: z.string(), conclusion: text });
const checkRunSchema = jobSchema.extend({
  app: z.object({ slug: text }).nullish(),
  output: z.object({ title: text, summary: text, text, annotations_count: z.number().nullish() }).nullish(),
});
const statusSchema = z.object({
  id: z.number(),
  context: z.string(),
  state: text,
  status: text,
  description: text,
  target_url: text,
});
const annotationSchema = z.object({
  path: z.string(),
  start_line: z.number(),
  annotation_level: text,
  message: text,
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

async function failedChecks(api: Api, sha: string): Promise<FailedCheck[]> {
  const statuses = await api.list(`commits/${sha}/statuses`, statusSchema);
  const latest = new Map(statuses.sort((a, b) => a.id - b.id).map((status) => [status.context, status]));
  const failed = [...latest.values()].filter(({ state, status }) => FAILED.includes(state ?? status ?? ''));
  const checks = failed.map(({ context, description }) => ({ name: context, summary: description ?? '' }));
  if (api.connection.kind === 'github') {
    // A fine-grained token cannot read check runs, but it can read the Actions jobs behind most of them.
    return [...checks, ...((await failedCheckRuns(api, sha).catch(when([403], null))) ?? (await failedJobs(api, sha)))];
  }
  // Gitea reports each job of its Actions as a status, named "workflow / job (event)".
  const jobs = failed.some(({ target_url }) => target_url?.includes('/actions/runs/'))
    ? await failedJobs(api, sha)
    : [];
  return checks.map((check) => ({
    ...check,
    jobId: jobs.find(({ name }) => check.name.includes(`/ ${name} (`))?.jobId,
  }));
}

const hasFailed = ({ conclusion }: { conclusion?: string | null }) => FAILED.includes(conclusion ?? '');

async function failedCheckRuns(api: Api, sha: string): Promise<FailedCheck[]> {
  const runs = await api.list(`commits/${sha}/check-runs`, checkRunSchema, { filter: 'latest' });
  return runs.filter(hasFailed).map(({ id, name, app, output }) => ({
    name,
    summary: [output?.title, output?.summary, output?.text].filter(Boolean).join('\n'),
    jobId: app?.slug === 'github-actions' ? id : undefined,
    annotatedId: output?.annotations_count ? id : undefined,
  }));
}

async function failedJobs(api: Api, sha: string): Promise<FailedCheck[]> {
  const size = { per_page: 100, limit: 50 };
  const runsSchema = z.object({ workflow_runs: z.array(z.object({ id: z.number() })).nullable() });
  const runs = await api.get('actions/runs', runsSchema, { head_sha: sha, ...size }).catch(when([404], null));
  const checks: FailedCheck[] = [];
  for (const run of runs?.workflow_runs ?? []) {
    const path = `actions/runs/${run.id}/jobs`;
    const found = await api.get(path, z.object({ jobs: z.array(jobSchema).nullable() }), size).catch(when([404], null));
    checks.push(...(found?.jobs ?? []).filter(hasFailed).map(({ id, name }) => ({ name, summary: '', jobId: id })));
  }
  return checks;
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
    per_page: 100,
  });
  // Actions marks the folder .github with the exit code of every failed job.
  return annotations
    .filter(({ annotation_level, path }) => annotation_level === 'failure' && path !== '.github')
    .slice(0, MOST_ANNOTATIONS)
    .flatMap(({ path, start_line, message }) =>
      blockers(`${path}:${start_line}`, clip(message ?? '', CLAIM_LIMIT - 100)),
    );
}
