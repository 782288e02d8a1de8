/** The lines of a patch's hunks. */
export function linesOf(patch: string): { sign: string; text: string }[] {
  const lines = patch.split('\n');
  const hunks = lines.slice(lines.findIndex((line) => line.startsWith('@@')) + 1);
  return hunks.filter((line) => !line.startsWith('\\')).map((line) => ({ sign: line[0] ?? ' ', text: line.slice(1) }));
}

/** The lines of `after` that `before` does not have. Unlike a patch, this has no size limit and sees through moves. */
export function newLines(before: string | null, after: string | null): { text: string; line: number }[] {
  const old = new Map<string, number>();
  for (const text of before?.split(/\r?\n/) ?? []) old.set(text, (old.get(text) ?? 0) + 1);
  return (after?.split(/\r?\n/) ?? []).flatMap((text, index) => {
    const left = old.get(text) ?? 0;
    if (left === 0) return [{ text, line: index + 1 }];
    old.set(text, left - 1);
    return [];
  });
}

/** Whether two texts differ in nothing but names. */
export function sameShape(one: string | null | undefined, other: string | null | undefined): boolean {
  if (!one || !other) return false;
  const [a, b] = [one, other].map((text) => text.replace(/[A-Za-z_]\w*/g, 'x').replace(/\s+/g, ''));
  return a === b;
}
