import { diffWordsWithSpace, parsePatch, structuredPatch, type StructuredPatchHunk } from 'diff';

export interface DiffLine {
  kind: 'same' | 'added' | 'removed' | 'gap';
  text: string;
  before?: number;
  after?: number;
  /** The text in pieces, when only some of its words changed. */
  words?: { text: string; changed: boolean }[];
}

export interface FileLines {
  path: string;
  /** The old path of a renamed file. */
  from?: string;
  status: 'added' | 'deleted' | 'binary' | 'modified';
  lines: DiffLine[];
}

export function filesOfPatch(patch: string): FileLines[] {
  return parsePatch(patch).flatMap((file) => {
    const from = file.oldFileName?.replace(/^a\//, '');
    const path = file.isDelete ? from : file.newFileName?.replace(/^b\//, '');
    if (!path) return [];
    const status = file.isBinary ? 'binary' : file.isCreate ? 'added' : file.isDelete ? 'deleted' : 'modified';
    return [{ path, status, lines: linesOfHunks(file.hunks), ...(file.isRename && { from }) }];
  });
}

/** Prose has long lines, so the changed words in each are marked too. Empty when nothing changed. */
export function linesBetween(before: string, after: string): DiffLine[] {
  const { hunks } = structuredPatch('', '', `${before}\n`, `${after}\n`, '', '', { context: 3 });
  const lines = linesOfHunks(hunks);
  let removed: DiffLine[] = [];
  for (const line of lines) {
    if (line.kind === 'removed') removed.push(line);
    else if (line.kind === 'added') markWords(removed.shift(), line);
    else removed = [];
  }
  return lines;
}

function markWords(removed: DiffLine | undefined, added: DiffLine) {
  const changes = removed && diffWordsWithSpace(removed.text, added.text, { maxEditLength: 40 });
  if (!removed || !changes) return;
  removed.words = changes.filter((c) => !c.added).map((c) => ({ text: c.value, changed: c.removed }));
  added.words = changes.filter((c) => !c.removed).map((c) => ({ text: c.value, changed: c.added }));
}

function linesOfHunks(hunks: StructuredPatchHunk[]): DiffLine[] {
  const lines: DiffLine[] = [];
  for (const hunk of hunks) {
    let { oldStart: before, newStart: after } = hunk;
    if (before > 1 && after > 1) lines.push({ kind: 'gap', text: '' });
    for (const line of hunk.lines) {
      const text = line.slice(1);
      if (line.startsWith('+')) lines.push({ kind: 'added', text, after: after++ });
      else if (line.startsWith('-')) lines.push({ kind: 'removed', text, before: before++ });
      else if (!line.startsWith('\\')) lines.push({ kind: 'same', text, before: before++, after: after++ });
    }
  }
  return lines;
}
