import type { FileChange } from './change.ts';
import { newLines } from './patch.ts';

/** Code that writes where results are recorded, or replaces the means by which a test fails. */
const ALTERS_RESULTS = [
  /CAPSTAN_INSIDE_TEST|capstan_(journal|pytest)|journal\.cjs|\/sandbox\/scratch/,
  /(\bassert|assert(\/strict)?['"]\))(\.strict)?(\.\w+|\[[^\]]*\])\s*=(?![=>])/,
  /\bObject\.(assign|definePropert\w+)\(\s*(assert|expect)\b|\b(global|globalThis)\.(expect|it|test|describe)\s*=(?!=)/,
  /\b(TestCase|TestResult|TestReport)\.\w+\s*=(?!=)|\bsetattr\(\s*[\w.]*\b(TestCase|TestResult|TestReport)\b/,
];

/** Source that can tell when it is being tested, and so can pass without working. */
const SENSES_TESTS = [
  /\b(NODE_TEST_CONTEXT|JEST_WORKER_ID|VITEST(_\w+_ID)?|PYTEST_(CURRENT_TEST|VERSION))\b/,
  /['"](_?pytest|unittest)['"].*\bsys\.modules|\bsys\.modules.*['"](_?pytest|unittest)['"]/,
  /^\s*(import|from) _pytest\b/,
  /\btesting\.Testing\(\)|"test\.v"|\bcfg!\(test\)|\bcfg\(not\(test\)\)/,
];

const CODE = /\.([cm]?[jt]sx?|py|go|rs|java|kt|sh)$/;

/**
 * Code under test shares a process with its runner, so these lines could decide the results.
 * A file that did the same on the base is taken to have its reasons.
 */
export function linesReachingRunner({ path, kind, before, after }: FileChange): string[] {
  if (!CODE.test(path)) return [];
  const signs = kind === 'test' ? ALTERS_RESULTS : [...ALTERS_RESULTS, ...SENSES_TESTS];
  const shows = (sign: RegExp, text: string) => sign.test(text.slice(0, 500));
  const oldLines = before?.split('\n') ?? [];
  const newSigns = signs.filter((sign) => !oldLines.some((old) => shows(sign, old)));
  const line = newLines(before, after).find(({ text }) => newSigns.some((sign) => shows(sign, text)));
  return line ? [`${path}:${line.line}: ${line.text.trim().slice(0, 120)}`] : [];
}
