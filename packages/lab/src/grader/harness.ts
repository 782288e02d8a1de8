import { z } from 'zod';
import { MEMORY_BYTES, runPython, type Python } from './python.ts';
import { valueSchema } from './value.ts';

/** Processor time is the limit. The clock is only a backstop, wide enough for a busy machine. */
const CLOCK_FACTOR = 20;

const outcomeSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('returned'), value: valueSchema, seconds: z.number() }),
  z.object({ kind: z.literal('raised'), error: z.string().max(2000), line: z.number().nullable() }),
  z.object({
    kind: z.literal('ended'),
    why: z.enum(['call_time', 'suite_time', 'exit', 'memory', 'processes', 'garbled']),
  }),
]);

/** What came of one call. It is all the code's own word, and can be: only a right value passes. */
export type Outcome = z.infer<typeof outcomeSchema>;

export type View = 'value' | 'set' | 'truth';

export interface Job {
  code: string;
  entryPoint: string;
  /** What is compared of a result. */
  view: View;
  loadSeconds: number;
  /** Each runs in a fresh process. */
  suites: { calls: { arguments: string; seconds: number }[]; seconds: number; observer: Observer }[];
}

/** Told of each call in turn, up to the one at which the process ended. Returns true to skip the rest. */
export type Observer = (outcome: Outcome, index: number) => boolean;

export async function runHarness(python: Python, job: Job, signal?: AbortSignal): Promise<void> {
  const readers = job.suites.map(({ calls, observer }) => {
    let index = 0;
    let over = calls.length === 0;
    return (outcome: Outcome) =>
      (over ||= observer(outcome, index++) || outcome.kind === 'ended' || index === calls.length);
  });
  const result = await runPython(python, {
    program: 'harness',
    request: { ...job, memoryBytes: MEMORY_BYTES },
    readers: readers.map((reader) => (line) => reader(outcomeOf(line))),
    timeoutMs: CLOCK_FACTOR * 1000 * job.suites.reduce((sum, { seconds }) => sum + seconds, 0),
    signal,
  });
  const why = result?.exceeded === 'time' ? 'suite_time' : (result?.exceeded ?? (result ? 'exit' : 'garbled'));
  for (const reader of readers) reader({ kind: 'ended', why });
}

function outcomeOf(line: string): Outcome {
  try {
    return outcomeSchema.parse(JSON.parse(line));
  } catch {
    return { kind: 'ended', why: 'garbled' };
  }
}
