import { useState } from 'react';

/** Ticked rows of a list. A row that has left the list no longer counts, so nothing unseen is acted on. */
export function useSelection<Row extends { id: string }>(rows: Row[]) {
  const [ids, setIds] = useState<string[]>([]);
  return {
    rows: rows.filter(({ id }) => ids.includes(id)),
    has: (row: Row) => ids.includes(row.id),
    toggle: ({ id }: Row) => setIds(ids.includes(id) ? ids.filter((other) => other !== id) : [...ids, id]),
    set: (chosen: Row[]) => setIds(chosen.map(({ id }) => id)),
  };
}

export type Selection<Row extends { id: string }> = ReturnType<typeof useSelection<Row>>;
