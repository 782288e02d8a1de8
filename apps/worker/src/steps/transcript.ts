import type { TranscriptEntry } from '@capstan/core';
import { appendTranscript } from '@capstan/store';
import { persist } from '../persist.ts';
import type { StepContext } from './context.ts';

/** Long enough for the next request to be on its way, and too short for a viewer to notice. */
const GATHER_MS = 50;

/** Writes a turn's transcript in order, without making the turn wait for it. */
export function transcriptOf({ store, lease, log }: StepContext) {
  const pending: TranscriptEntry[] = [];
  let written = Promise.resolve();

  async function append(): Promise<void> {
    const entries = pending.splice(0);
    if (entries.length === 0) return;
    await persist(() => appendTranscript(store, lease, entries)).catch((err: unknown) =>
      log.warn({ err }, 'transcript lost'),
    );
  }
  const flush = () => (written = written.then(append));

  return {
    record: (entry: TranscriptEntry): void => {
      if (pending.push(entry) === 1) setTimeout(() => void flush(), GATHER_MS);
    },
    flush,
  };
}
