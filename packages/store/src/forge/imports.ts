import type { Store } from '../store.ts';

/** Every ticket of a repository that came from a file or an issue. */
export const sourcedTickets = ({ db }: Store, repositoryId: number) =>
  db.$queryRaw<
    { id: number; sourceKey: string; title: string }[]
  >`SELECT id, "sourceKey", title FROM tickets WHERE "repositoryId" = ${repositoryId} AND "sourceKey" IS NOT NULL`;
