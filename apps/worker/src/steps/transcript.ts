import type { TranscriptEntry } from '@capstan/core';
import { appendTranscript } from '@capstan/store';
import { persist } from '../persist.ts';
import type { StepContext } from './context.ts';

/** Writes a turn's transcript in order, without making the turn wait for it. */
export function transcriptOf({ store, lease, log }: StepContext) {
  let pending: TranscriptEntry[] = [];
  let written = Promise.resolve();

  async function flush() {
    const entries = pending;
    pending = [];
    await persist(() => appendTranscript(store, lease, entries)).catch((err: unknown) =>
      log.warn({ err }, 'transcript lost'),
    );
  }

  return {
    record: (entry: TranscriptEntry): void => {
      if (pending.push(entry) === 1) written = written.then(flush);
    },
    written: () => written,
  };
}
