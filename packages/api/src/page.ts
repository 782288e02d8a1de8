/** One page of a list that is read whole because its order is not that of ids. The cursor is an offset. */
export function pageOfList<Item>(list: Item[], { cursor = 0, limit }: { cursor?: number; limit: number }) {
  const end = cursor + limit;
  return { items: list.slice(cursor, end), next: end < list.length ? String(end) : null };
}
