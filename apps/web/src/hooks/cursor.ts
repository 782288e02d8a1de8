/** The item `by` places from the current one, stopping at the ends. From none, the first. */
export function stepFrom<Item>(items: Item[], current: Item | undefined, by: 1 | -1): Item | undefined {
  if (current === undefined) return items[0];
  return items[items.indexOf(current) + by] ?? current;
}

/** A `ref` for whichever row is current. */
export function keepInView(row: HTMLElement | null) {
  row?.scrollIntoView({ block: 'nearest' });
}
