import { z } from 'zod';
import type { Api } from './api.ts';

/** Null when the account is gone. */
export const login = z
  .object({ login: z.string() })
  .nullish()
  .transform((user) => user?.login ?? null);

const WRITERS = ['owner', 'admin', 'maintain', 'write', 'push'];

/** Asked afresh each time, so that someone who has lost their access no longer counts. */
export async function canWrite(api: Api, who: string | null): Promise<boolean> {
  if (!who) return false;
  const path = `collaborators/${encodeURIComponent(who)}/permission`;
  // GitHub has no answer for an App that reviews, such as Copilot.
  const access = await api.unlessRefused(path, 404, () => api.get(path, z.object({ permission: z.string() })));
  return !!access && WRITERS.includes(access.permission);
}
