import { z } from 'zod';
import type { Api } from './api.ts';
import { GONE, when } from './errors.ts';
import { login } from './people.ts';

const commentSchema = z.object({ id: z.number(), body: z.string().nullish(), user: login });

/**
 * Writes the one status comment and returns its id, or null when the issue is gone. `marker` finds a comment whose
 * id was lost in a crash.
 */
export async function keepComment(
  api: Api,
  { number, commentId, marker, text }: { number: number; commentId: string | null; marker: string; text: string },
): Promise<string | null> {
  const data = { body: `${text}\n\n<!-- ${marker} -->` };
  const path = `issues/${number}/comments`;
  const search = async () =>
    (await api.list(path, commentSchema).catch(when(GONE, []))).find(
      ({ user, body }) => user === api.connection.account && body?.includes(`<!-- ${marker} -->`),
    )?.id;

  const id = commentId ?? (await search());
  const edited = id && (await api.write('PATCH', `issues/comments/${id}`, commentSchema, data).catch(when(GONE, null)));
  const comment = edited || (await api.write('POST', path, commentSchema, data).catch(when(GONE, null)));
  return comment && String(comment.id);
}
