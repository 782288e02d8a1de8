export interface PageRequest {
  cursor?: number | undefined;
  limit: number;
}

/** Makes a page from up to `limit + 1` rows: the extra one only shows that there is more. */
export function pageOf<Row extends { id: number | bigint }, Item>(
  rows: Row[],
  limit: number,
  view: (row: Row) => Item,
) {
  const kept = rows.slice(0, limit);
  return { items: kept.map(view), next: rows.length > limit ? String(kept.at(-1)?.id) : null };
}

/** Prisma's arguments for a page in the order of ids. */
export const pageById = ({ cursor, limit }: PageRequest, direction: 'asc' | 'desc') => ({
  where: { id: direction === 'asc' ? { gt: cursor } : { lt: cursor } },
  orderBy: { id: direction },
  take: limit + 1,
});
