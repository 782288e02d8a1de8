import type { FileLines } from './lines.ts';

export interface Placed<Finding> {
  /** By the line's number after the change. */
  atLine: Map<number, Finding[]>;
  /** About the file, or a line of it that the diff does not show. */
  atFile: Finding[];
}

/** A location is free text that is usually `path:line`. No finding is dropped for having another form. */
export function placeFindings<Finding extends { location: string }>(files: FileLines[], findings: Finding[]) {
  const byPath = new Map<string, Placed<Finding>>();
  const elsewhere: Finding[] = [];
  for (const finding of findings) {
    const [, path, number] = /^`?(?:\.\/)?(.*?)(?:(?::|#L)(\d+).*)?`?$/s.exec(finding.location) ?? [];
    const file = files.find((each) => each.path === path);
    if (!file) {
      elsewhere.push(finding);
      continue;
    }
    const placed: Placed<Finding> = byPath.get(file.path) ?? { atLine: new Map(), atFile: [] };
    byPath.set(file.path, placed);
    const line = Number(number);
    if (file.lines.some(({ after }) => after === line))
      placed.atLine.set(line, [...(placed.atLine.get(line) ?? []), finding]);
    else placed.atFile.push(finding);
  }
  return { byPath, elsewhere };
}
