import { openTree } from '../detect/tree.ts';
import { excerpt } from '../reports/excerpt.ts';
import { runBase, timeoutFor } from './base-run.ts';
import { inCheckout, type Bench } from './bench.ts';
import { resultsFrom } from './own-tests.ts';
import { foundNoTests } from './run-fault.ts';
import { runTests } from './test-run.ts';

/** An import of what the ticket has yet to export is a SyntaxError too, and is expected. */
const UNPARSED = /\b(Syntax|Indentation)Error: (?!.*export).*(nexpected|nvalid|missing|never closed|indent)/;

export interface CheckerTests {
  files: string[];
  command: string;
}

/** Whether the checker's tests tell old from new. `commit` is the base with their files added. */
export async function tryCheckerTests(
  bench: Bench,
  { commit, files, command }: CheckerTests & { commit: string },
): Promise<{ usable: true } | { usable: false; why: string }> {
  const [base, tree] = await Promise.all([runBase(bench), openTree(bench.mirror, commit)]);
  const absent = files.filter((path) => !tree.has(path));
  if (absent.length > 0) return { usable: false, why: `the checker did not write ${absent.join(', ')}` };

  const why = await inCheckout(bench, commit, async (checkout) => {
    const site = { bench, checkout, tree, timeoutMs: timeoutFor(bench, base) };
    const run = await runTests(site, command);
    const tests = await resultsFrom(files, site, run, base);
    // The ticket may be about a hang.
    if (run.timedOut) return null;
    if (run.exitCode === 126 || run.exitCode === 127)
      return `the checker's command cannot be run: ${excerpt(run.output, 300)}`;
    if (foundNoTests(run) || (run.report?.tests.length && tests.length === 0))
      return "the checker's command runs none of its tests";
    const unparsed =
      base.failures.length === 0 && tests.find(({ title, message }) => title === '' && UNPARSED.test(message));
    if (unparsed) return `${unparsed.name} does not parse: ${excerpt(unparsed.message, 300)}`;
    if (tests.some(({ outcome }) => outcome === 'skipped')) return "some of the checker's tests are skipped";
    const fails = tests.length > 0 ? tests.some(({ outcome }) => outcome === 'failed') : run.exitCode !== 0;
    return fails ? null : "the checker's tests pass on the base commit too, so they do not tell old from new";
  });
  return why ? { usable: false, why } : { usable: true };
}
