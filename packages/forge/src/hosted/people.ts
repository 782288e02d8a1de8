import { z } from 'zod';
import type { Api } from './api.ts';
import { when } from './errors.ts';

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
  const access = await api.get(path, z.object({ permission: z.string() })).catch(when([404], null));
  return !!access && WRITERS.includes(access.permission);
}
