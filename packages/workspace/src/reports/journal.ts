import { z } from 'zod';
import { joinTitles, type Report, type TestResult } from './report.ts';

const entrySchema = z.discriminatedUnion('event', [
  z.object({ event: z.enum(['started', 'ended']) }),
  z.object({ event: z.literal('running'), title: z.string() }),
  z.object({
    event: z.literal('test'),
    file: z.string().nullish(),
    title: z.string(),
    joint: z.string().optional(),
    outcome: z.enum(['passed', 'failed', 'skipped']),
    message: z.string().nullish(),
    line: z.number().optional(),
  }),
]);

/** Reads what a recorder wrote in one runner's process. */
export function readJournal(text: string): Report {
  const tests: TestResult[] = [];
  let ended = false;
  let running = '';
  for (const entry of text.split('\n').map(entryOf)) {
    if (entry?.event === 'test') {
      const { file = null, title, joint, outcome, message, line } = entry;
      const name = joinTitles([file, title], joint) || 'the test runner';
      tests.push({ name, file, title, outcome, message: message ?? '', ...(line && { line }) });
    } else if (entry?.event === 'running') running = ` The last test to start was: ${entry.title}`;
    else if (entry) ended = entry.event === 'ended';
  }
  return { tests, fault: ended ? null : `The test runner ended before its tests had finished.${running}` };
}

/** A killed process can leave half a line. */
function entryOf(line: string) {
  try {
    return entrySchema.parse(JSON.parse(line));
  } catch {
    return null;
  }
}
