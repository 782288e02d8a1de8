import type { GateFailure } from '@capstan/core';
import { clip, excerpt, withoutNoise } from './excerpt.ts';
import { leafOf, type TestResult } from './report.ts';

const DETAILED = 20;
const NAMED = 300;
const DETAIL_LIMIT = 2400;

const PLACE = /File "([^"]+)", line (\d+)|(?<![\w./@-])([\w./@-]+\.[A-Za-z]{1,5}):(\d+)/g;
const FRAME = /^\s*(at |File "|Traceback |thread '.*panicked at)|^ {4}/;
const BOILERPLATE =
  /[\w.]*Assertion(Failed)?Error|\[ERR_ASSERTION\]|\bError\b|\bassert\b|explicit panic|The expression evaluated to a falsy value|expect\(received\)\.toBe(Truthy|Falsy)\(\)|\b(test )?fail(ed|ure)?\b|\b(false|true|truthy|falsy|none|null|expected|received|actual|is|not|to|be|but|was)\b|[\w/]+\.\w+:\d+/gi;

export interface Sources {
  paths: string[];
  read(path: string): Promise<string | null>;
}

/** What a coder is told about failed tests. The first get their detail, and the rest only a name. */
export async function explainFailures(
  gate: GateFailure['gate'],
  failed: TestResult[],
  output: string,
  sources: Sources,
): Promise<GateFailure[]> {
  // Runners that work side by side finish in any order.
  const sorted = failed.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  const firstWholeFile = sorted.find(({ title }) => title === '');
  const failures = sorted.slice(0, NAMED).map(async (test, index): Promise<GateFailure> => {
    const failure = { gate, name: test.name, isTest: true, location: test.file, detail: '', emptySignal: false };
    if (index >= DETAILED) return failure;
    const message = withoutNoise(test.message);
    const place = placeOf(test, message, sources.paths) ?? (await declarationOf(test, sources));
    const source = place ? await sourceAround(place, sources) : '';
    // What keeps a file from loading or building is often only printed.
    const printed = !place && test === firstWholeFile ? excerpt(output, DETAIL_LIMIT) : '';
    const emptySignal = !printed && saysNothing(message);
    const remark = emptySignal ? 'The runner gave no values for this failure.' : '';
    const quoted = !emptySignal && /^>/m.test(message);
    return {
      ...failure,
      location: place ? `${place.path}:${place.line}` : test.file,
      detail: [clip(message, DETAIL_LIMIT), remark, quoted ? '' : source, printed].filter(Boolean).join('\n\n'),
      emptySignal,
    };
  });
  const more = failed.length - NAMED;
  const rest = {
    gate,
    name: `${more} more failing tests`,
    isTest: false,
    location: null,
    detail: '',
    emptySignal: false,
  };
  return [...(await Promise.all(failures)), ...(more > 0 ? [rest] : [])];
}

function saysNothing(message: string): boolean {
  const lines = message.split('\n');
  const pytestLines = lines.filter((line) => /^E\s/.test(line)).map((line) => line.slice(1));
  const said = pytestLines.length > 0 ? pytestLines : lines.filter((line) => !FRAME.test(line));
  return !/[\p{L}\p{N}]/u.test(said.join('\n').replace(BOILERPLATE, ''));
}

interface Place {
  path: string;
  line: number;
  isDeclaration?: boolean;
}

/** The line of the test that failed, or else the first of the repository's own lines that the message names. */
function placeOf({ name, file, line }: TestResult, message: string, paths: string[]): Place | undefined {
  const places = [...message.matchAll(PLACE)].slice(0, 30).flatMap((match) => {
    const path = findPath(match[1] ?? match[3] ?? '', name, paths);
    return path ? [{ path, line: Number(match[2] ?? match[4]) }] : [];
  });
  const declared = file && line && paths.includes(file) ? { path: file, line, isDeclaration: true } : undefined;
  return places.find(({ path }) => path === file) ?? places[0] ?? declared;
}

/** Go and Java name a file without its folder, and a workspace's runner names it from its own. */
function findPath(written: string, testName: string, paths: string[]): string | undefined {
  const ending = `/${written.replace(/^(\.?\/)+/, '')}`;
  const matches = paths.filter((path) => `/${path}`.endsWith(ending));
  const inTestsFolder = (path: string) => path.includes('/') && testName.includes(path.slice(0, path.lastIndexOf('/')));
  return matches.find(inTestsFolder) ?? matches.find((path) => `/${path}` === ending) ?? matches[0];
}

/** Where a test is declared, for a failure that names no line. */
async function declarationOf({ name, file, title }: TestResult, sources: Sources): Promise<Place | undefined> {
  const isInPackage = (path: string) => path.endsWith('_test.go') && name.includes(path.replace(/\/?[^/]*$/, ''));
  const declared = file ? leafOf(title) : `func ${title.split('/')[0]}(`;
  for (const path of title === '' ? [] : file ? [file] : sources.paths.filter(isInPackage)) {
    const index = (await sources.read(path))?.split('\n').findIndex((line) => line.includes(declared)) ?? -1;
    if (index >= 0) return { path, line: index + 1, isDeclaration: true };
  }
  return undefined;
}

async function sourceAround({ path, line, isDeclaration }: Place, sources: Sources): Promise<string> {
  const lines = (await sources.read(path))?.split(/\r?\n/) ?? [];
  const first = isDeclaration ? line : Math.max(1, line - 5);
  const shown = lines
    .slice(first - 1, line + (isDeclaration ? 11 : 2))
    .map((text, index) => `${first + index === line ? '>' : ' '} ${first + index} | ${clip(text, 200)}`);
  return shown.length > 0 ? [`${path}:`, ...shown].join('\n') : '';
}
