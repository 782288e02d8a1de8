import { z } from 'zod';
import type { Api } from './api.ts';
import { ForgeError, GONE, when } from './errors.ts';
import { canWrite, login } from './people.ts';

export const LABEL = 'capstan';

/** Adding a label is itself an update, and may be stamped a moment later than its event. */
const CLOCK_SLACK_MS = 1000;

const named = z.object({ name: z.string() });
const time = z.coerce.date();

export const issueSchema = z.object({
  id: z.number(),
  number: z.number(),
  html_url: z.string(),
  state: z.string(),
  title: z.string(),
  body: z.string().nullish(),
  user: login,
  labels: z.array(named).nullish(),
  updated_at: time,
  pull_request: z.unknown().optional(),
  /** GitHub's. */
  body_html: z.string().nullish(),
  /** Gitea's. */
  assets: z.array(z.object({ name: z.string(), uuid: z.string() })).nullish(),
});
export type Issue = z.infer<typeof issueSchema>;

/** GitHub's issue events and Gitea's timeline, where a label entry whose body is "1" adds the label. */
const eventSchema = z
  .object({
    id: z.number(),
    created_at: time,
    label: named.nullish(),
    event: z.string().nullish(),
    actor: login,
    type: z.string().nullish(),
    body: z.string().nullish(),
    user: login,
  })
  .transform(({ event, type, body, actor, user, ...rest }) => ({
    ...rest,
    event: type === 'label' && body === '1' ? 'labeled' : event,
    actor: actor ?? user,
  }));

const isOurs = (label?: { name: string } | null) => label?.name.toLowerCase() === LABEL;

/** Open issues with the label, oldest first. */
export async function labelledIssues(api: Api): Promise<Issue[]> {
  const query = { state: 'open', labels: LABEL, ...(api.connection.kind === 'gitea' && { type: 'issues' }) };
  // Gitea ignores a filter by a label that does not exist, and then lists every issue.
  const anyLabelled = async () =>
    (await api.get('issues', z.array(issueSchema), { ...query, limit: 1 })).some(({ labels }) => labels?.some(isOurs));
  if (api.connection.kind === 'gitea' && !(await anyLabelled().catch(when(GONE, false)))) return [];
  const issues = await api.list('issues', issueSchema, query).catch(when([410], []));
  return issues
    .filter(({ labels, pull_request }) => labels?.some(isOurs) && !pull_request)
    .sort((a, b) => a.number - b.number);
}

export interface Labelling {
  by: string;
  /** Someone without write access may have changed the text since. */
  textInDoubt: boolean;
}

/** Null unless the label was last added by someone with write access. An issue template can add it for anyone. */
export async function labellingOf(api: Api, issue: Issue): Promise<Labelling | null> {
  const history = api.connection.kind === 'gitea' ? 'timeline' : 'events';
  const events = await api.list(`issues/${issue.number}/${history}`, eventSchema);
  const labelled = events
    .sort((a, b) => a.id - b.id)
    .findLast(({ event, label }) => event === 'labeled' && isOurs(label));
  if (!labelled?.actor || !(await canWrite(api, labelled.actor))) return null;

  const at = labelled.created_at.getTime();
  const touched = issue.updated_at.getTime() > at + CLOCK_SLACK_MS && !(await canWrite(api, issue.user));
  const renamed = events.some(({ event, id }) => event === 'renamed' && id > labelled.id);
  return { by: labelled.actor, textInDoubt: touched && (renamed || (await mayBeEditedSince(api, issue, at))) };
}

/** Only GitHub's GraphQL API tells an edit from a comment or another label. */
async function mayBeEditedSince(api: Api, { number }: Issue, at: number): Promise<boolean> {
  const { kind, owner, name } = api.connection;
  if (kind !== 'github') return true;
  const query = `query ($owner: String!, $name: String!, $number: Int!) {
    repository(owner: $owner, name: $name) { issue(number: $number) { lastEditedAt } } }`;
  const schema = z.object({ repository: z.object({ issue: z.object({ lastEditedAt: z.string().nullable() }) }) });
  try {
    const { lastEditedAt } = (await api.graphql(query, schema, { owner, name, number })).repository.issue;
    return lastEditedAt !== null && Date.parse(lastEditedAt) >= at;
  } catch (error) {
    if (api.signal.aborted || (error instanceof ForgeError && error.passing)) throw error;
    return true;
  }
}

export async function isClosed(api: Api, number: number): Promise<boolean> {
  return (await api.get(`issues/${number}`, issueSchema).catch(when(GONE, null)))?.state === 'closed';
}
