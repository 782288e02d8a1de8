import type { ChangeFacts } from '@capstan/core';
import { DIFF_PREFIX, type ReadableDiff } from '../tools/diff-pages.ts';
import { clipped, tagged } from './markup.ts';
import type { BaseRepository } from './repository.ts';

const PATCHES_LIMIT = 100_000;
const PATCH_LIMIT = 40_000;
/** A small change to a lock file, such as one version, is still worth showing. */
const GENERATED_PATCH_LIMIT = 2_000;
const OLD_TESTS_LIMIT = 30_000;
const OLD_TEST_LIMIT = 10_000;
/** Unfinished work has no facts to say what is generated. */
const LOCK_FILE = /(\.lock|-lock\.(json|yaml)|(^|\/)go\.sum)$/;

export interface FileDiff {
  path: string;
  from?: string;
  status: string;
  binary: boolean;
  added: number;
  removed: number;
  patch: string;
  /** `patch` is only the start of the file's diff. */
  truncated?: boolean;
}

interface DiffSources {
  repository: BaseRepository;
  files: FileDiff[];
  facts: ChangeFacts | undefined;
  checkerFiles: string[];
  /** Paths whose base version the prompt already holds. */
  alreadyWhole: string[];
}

export async function diffOf(sources: DiffSources): Promise<{ text: string; diffs: ReadableDiff[] }> {
  const { files, facts, checkerFiles } = sources;
  if (files.length === 0) return { text: '', diffs: [] };
  const changedTests = new Set(facts?.changedTests);
  const generated = new Set(facts?.files.filter(({ kind }) => kind === 'generated').map(({ path }) => path));
  const isGenerated = ({ path }: FileDiff) => generated.has(path) || LOCK_FILE.test(path);
  const rank = (file: FileDiff) =>
    changedTests.has(file.path) ? 0 : isGenerated(file) ? 3 : file.status === 'deleted' ? 2 : 1;

  let room = PATCHES_LIMIT;
  const included = new Set<FileDiff>();
  for (const file of files.toSorted((a, b) => rank(a) - rank(b) || a.patch.length - b.patch.length)) {
    if (file.patch.length > Math.min(room, isGenerated(file) ? GENERATED_PATCH_LIMIT : PATCH_LIMIT)) continue;
    included.add(file);
    room -= file.patch.length;
  }

  const list = files.map((file) => {
    const notes = [
      file.binary ? 'binary' : `+${file.added} -${file.removed}`,
      file.from && `was ${file.from}`,
      isGenerated(file) && 'generated',
      changedTests.has(file.path) && 'CHANGES AN EXISTING TEST',
      checkerFiles.includes(file.path) && "the checker's: the coder cannot change it",
      file.truncated && 'diff cut for size: read the file itself',
      !included.has(file) && `left out: read "${DIFF_PREFIX}${file.path}"`,
    ];
    return `${file.status} ${file.path} (${notes.filter(Boolean).join('; ')})`;
  });
  const shown = files.filter((file) => included.has(file) && file.patch);
  const body = [
    tagged('changed-files', list.join('\n')),
    ...(await oldTests(
      sources,
      files.filter(({ path }) => changedTests.has(path)),
    )),
    ...shown.map(({ path, patch }) => tagged('patch', patch, { path })),
  ];
  const diffs = files.map((file) => ({
    path: file.path,
    patch: file.patch,
    complete: !file.binary && !file.truncated,
    inPrompt: included.has(file),
  }));
  return { text: tagged('diff', body.join('\n')), diffs };
}

/** A patch shows a changed assertion, but seldom what the test was for. The checkout has only the new version. */
async function oldTests({ repository, alreadyWhole }: DiffSources, tests: FileDiff[]): Promise<string[]> {
  const shown: string[] = [];
  let room = OLD_TESTS_LIMIT;
  for (const { path, from = path, binary, status } of tests) {
    if (room < OLD_TEST_LIMIT) break;
    if (binary || status === 'deleted' || alreadyWhole.includes(from)) continue;
    const before = await repository.readFile(from);
    if (!before) continue;
    const text = clipped(before.toString(), OLD_TEST_LIMIT, 'The patch has every line that changed.');
    room -= text.length;
    shown.push(tagged('test-before', text, { path: from }));
  }
  return shown;
}
