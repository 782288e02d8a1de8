import { z } from 'zod';
import { oneLine } from '../text.ts';
import { withoutHiddenText } from '../visible-text.ts';
import { NORMAL_PRIORITY, UnreadableFile, type Item, type Items } from './item.ts';

const EXPORT_COMMAND = 'gh issue list --json number,title,body,state,labels,url';

/** The REST API's names and those of `gh`. Both leave out whatever was not asked for. */
const issueSchema = z.object({
  number: z.union([z.number(), z.string()]).nullish(),
  title: z.string().nullable(),
  body: z.string().nullish(),
  state: z.string().nullish(),
  closed: z.boolean().nullish(),
  labels: z.array(z.union([z.string(), z.object({ name: z.string() }).transform(({ name }) => name)])).nullish(),
  html_url: z.string().nullish(),
  url: z.string().nullish(),
  pull_request: z.unknown().optional(),
  head: z.unknown().optional(),
  headRefName: z.unknown().optional(),
});

const searchResult = z.object({ items: z.array(z.unknown()) });

export function itemsOfJson(text: string): Items {
  const issues = parsePages(text)
    .flat(2)
    .flatMap((value) => searchResult.safeParse(value).data?.items ?? [value]);
  return { tracker: 'github', items: issues.map((issue, i) => itemOf(issue, i + 1)) };
}

/** One value, or several in a row, as `gh api` writes them with `--paginate` or `--jq`. */
function parsePages(text: string): unknown[] {
  const separated = text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|([\]}])(?=\s*[[{])/g, (all, end) => (end ? `${all},` : all));
  try {
    return z.array(z.unknown()).parse(JSON.parse(`[${separated}]`));
  } catch (error) {
    const cause = error instanceof SyntaxError ? ` (${oneLine(error.message)})` : '';
    throw new UnreadableFile(`The file is not valid JSON${cause}. Export it again with: ${EXPORT_COMMAND}`);
  }
}

function itemOf(value: unknown, row: number): Item {
  const { data: issue, error } = issueSchema.safeParse(value);
  if (!issue) {
    const field = error.issues[0]?.path[0];
    const fault = field ? `its "${String(field)}" is missing or of another type` : 'it is no object';
    throw new UnreadableFile(`Item ${row} is not a GitHub issue: ${fault}. Export issues with: ${EXPORT_COMMAND}`);
  }
  const url = issue.html_url ?? issue.url ?? '';
  const isPullRequest = issue.pull_request ?? issue.head ?? issue.headRefName ?? /\/pull\/\d+$/.test(url);
  const closed = issue.closed || issue.state?.trim().toLowerCase() === 'closed';
  return {
    row,
    key: String(issue.number ?? /\d+$/.exec(url)?.[0] ?? ''),
    title: issue.title ?? '',
    body: withoutHiddenText(issue.body ?? ''),
    labels: issue.labels ?? [],
    priority: NORMAL_PRIORITY,
    url,
    skip: isPullRequest ? 'It is a pull request' : closed ? 'It is finished (closed)' : null,
  };
}
