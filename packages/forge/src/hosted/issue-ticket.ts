import { TICKET_LIMITS } from '@capstan/core/ticket/limits';
import { clip, oneLine } from '../text.ts';
import { tidyLabels } from '../import/tickets.ts';
import { sourceKeyOf, withoutProject } from '../source-key.ts';
import { withoutHiddenText } from '../visible-text.ts';
import type { Api } from './api.ts';
import { imagesOf } from './images.ts';
import { LABEL, labellingOf, type Issue } from './issues.ts';

/**
 * The ticket that a labelled issue asks for, or null if whoever labelled it has no write access.
 * With any `flags`, a person must look at the ticket before money is spent on it.
 */
export async function ticketOfIssue(api: Api, issue: Issue) {
  const labelling = await labellingOf(api, issue);
  if (!labelling) return null;
  const body = withoutHiddenText(issue.body ?? '');
  const { images, missing } = await imagesOf(api, issue, body);
  const { titleCharacters, bodyCharacters } = TICKET_LIMITS;
  const sourceKey = sourceKeyOf(api.connection.kind, String(issue.number), issue.html_url);
  return {
    number: issue.number,
    title: clip(oneLine(issue.title), titleCharacters),
    body: clip(body, bodyCharacters),
    labels: tidyLabels((issue.labels ?? []).map(({ name }) => name).filter((name) => name.toLowerCase() !== LABEL)),
    requester: labelling.by,
    sourceKey,
    importKey: withoutProject(sourceKey),
    sourceUrl: issue.html_url,
    attachments: images.map((image) => ({ ...image, kind: 'image' as const })),
    flags: [
      ...(labelling.textInDoubt
        ? ['The issue changed after it was labelled, and its author has no write access.']
        : []),
      ...(body.length > bodyCharacters
        ? [`The text was cut at ${bodyCharacters.toLocaleString('en')} characters.`]
        : []),
      ...missing,
    ],
  };
}
