import type { Store } from '../store.ts';

/** The dashboard's address for links, with no slash at the end. An admin's setting comes before the process's own. */
export async function dashboardUrl({ db }: Store, fallback: string | undefined): Promise<string | null> {
  const { publicUrl } = await db.installation.findFirstOrThrow({ select: { publicUrl: true } });
  return (publicUrl ?? fallback)?.replace(/\/+$/, '') ?? null;
}
