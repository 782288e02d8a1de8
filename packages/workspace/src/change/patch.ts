export interface PatchLine {
  sign: '+' | '-' | ' ';
  text: string;
  /** In the new file. */
  line: number;
}

export function linesOf(patch: string): PatchLine[] {
  const lines: PatchLine[] = [];
  let line: number | null = null;
  for (const text of patch.split('\n')) {
    const sign = text[0];
    if (sign === '@') line = Number(/\+(\d+)/.exec(text)?.[1]);
    else if (line !== null && (sign === '+' || sign === '-' || sign === ' ')) {
      lines.push({ sign, text: text.slice(1), line });
      if (sign !== '-') line += 1;
    }
  }
  return lines;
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
