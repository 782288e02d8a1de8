import type { ReadSetEntry } from '@capstan/core';
import { linesOf } from '../tools/page.ts';
import { isBinary } from '../tools/read.ts';
import { tagged } from './markup.ts';
import { repositoryPath, type BaseRepository } from './repository.ts';

const BLOCK_LIMIT = 160_000;
const WHOLE_FILE_LIMIT = 48_000;
/** An anchor says that only one place in the file matters. */
const WHOLE_ANCHORED_FILE_LIMIT = 20_000;
const EXCERPT_LIMIT = 10_000;
/** The head of a file says what it imports, which whoever adds to it must know. */
const HEAD_LIMIT = 1_500;
/** What follows an anchor is usually the body of what it names. */
const SHARE_BEFORE_ANCHOR = 0.25;

interface WantedFile {
  path: string;
  anchors: string[];
  change: boolean;
}

/** One entry for each file, those to be changed first. */
export function filesOf(readSet: ReadSetEntry[]): WantedFile[] {
  const files = new Map<string, WantedFile>();
  for (const entry of readSet) {
    const path = repositoryPath(entry.path);
    if (!path) continue;
    const file = files.get(path) ?? { path, anchors: [], change: false };
    if (entry.anchor?.trim()) file.anchors.push(entry.anchor.trim());
    file.change ||= !!entry.change;
    files.set(path, file);
  }
  return [...files.values()].sort((a, b) => Number(b.change) - Number(a.change) || (a.path < b.path ? -1 : 1));
}

/** The text depends on neither the order nor the flags of a read set that fits, so a new design keeps the cache. */
export async function readSetOf(
  repository: BaseRepository,
  files: WantedFile[],
): Promise<{ text: string; whole: string[] }> {
  const rendered: string[] = [];
  const whole: string[] = [];
  let room = BLOCK_LIMIT;
  for (const { path, anchors } of files) {
    const bytes = await repository.readFile(path);
    const note = (text: string) => tagged('file', '', { path, note: text });
    let shown: string;
    if (!bytes) shown = note('not a file at the base commit');
    else if (isBinary(bytes)) shown = note('binary');
    else if (bytes.length <= Math.min(wholeLimit(bytes.toString(), anchors), room)) {
      shown = tagged('file', bytes.toString(), { path });
      whole.push(path);
    } else
      shown =
        excerpts(path, linesOf(bytes.toString()), anchors, room) || note('left out for size: read it if you need it');
    room -= shown.length;
    rendered.push(shown);
  }
  return { text: files.length > 0 ? tagged('read-set', rendered.sort().join('\n')) : '', whole };
}

function wholeLimit(text: string, anchors: string[]): number {
  const isAnchored = anchors.length > 0 && anchors.every((anchor) => text.includes(anchor));
  return isAnchored ? WHOLE_ANCHORED_FILE_LIMIT : WHOLE_FILE_LIMIT;
}

function excerpts(path: string, lines: string[], anchors: string[], room: number): string {
  const anchored = anchors.map((anchor) => lineOf(anchor, lines)).filter((line) => line >= 0);
  const centres = (anchored.length > 0 ? anchored : [0])
    .sort((a, b) => a - b)
    .slice(0, Math.max(0, Math.floor(room / EXCERPT_LIMIT)));
  const ranges: [start: number, end: number][] = [];
  for (const centre of centres) {
    const end = ranges.at(-1)?.[1] ?? 0;
    if (centre < end) continue;
    const start = centre - linesWithin(lines.slice(end, centre).reverse(), EXCERPT_LIMIT * SHARE_BEFORE_ANCHOR);
    ranges.push([start, start + linesWithin(lines.slice(start), EXCERPT_LIMIT)]);
  }
  ranges.unshift([0, linesWithin(lines.slice(0, ranges[0]?.[0] ?? 0), HEAD_LIMIT)]);
  const note = 'cut: read the rest with offset and limit';
  return ranges
    .filter(([start, end]) => end > start)
    .map(([start, end]) =>
      tagged('file', lines.slice(start, end).join(''), { path, lines: `${start + 1}-${end} of ${lines.length}`, note }),
    )
    .join('\n');
}

function linesWithin(lines: string[], limit: number): number {
  let room = limit;
  const firstOver = lines.findIndex((line) => (room -= line.length) < 0);
  return firstOver < 0 ? lines.length : firstOver;
}

const DEFINES =
  /^\s*(export|function|async|class|def|fn|func|pub|impl|struct|type|interface|enum|public|private|protected|static)\b/;

/** Tries the anchor as it is written, then its longest names. A definition is preferred to a use. */
function lineOf(anchor: string, lines: string[]): number {
  const number = /^(?:line |L)?(\d+)$/i.exec(anchor)?.[1];
  if (number) return Math.min(Number(number), lines.length) - 1;
  const names = (anchor.match(/[\w$]{3,}/g) ?? []).toSorted((a, b) => b.length - a.length);
  for (const needle of [anchor.split('\n', 1).join('').trim(), ...names]) {
    const definition = lines.findIndex((line) => line.includes(needle) && DEFINES.test(line));
    const line = definition >= 0 ? definition : lines.findIndex((other) => other.includes(needle));
    if (line >= 0) return line;
  }
  return -1;
}
