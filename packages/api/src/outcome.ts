import type { Refusal } from '@capstan/core';
import type { BulkResult } from './contract/fields.ts';
import { ApiError } from './errors.ts';

/** Turns the store's answer to a command into a refusal of the request, unless it was accepted. */
export function requireAccepted(outcome: { kind: 'accepted' | 'missing' } | Refusal, what: string): void {
  if (outcome.kind === 'missing') throw new ApiError(404, `There is no ${what}.`);
  if (outcome.kind === 'refused') throw new ApiError(outcome.why === 'conflict' ? 409 : 400, outcome.message);
}

export async function forEachId(ids: number[], act: (id: number) => Promise<void> | void): Promise<BulkResult> {
  const result: BulkResult = { done: [], failed: [] };
  for (const id of new Set(ids)) {
    try {
      await act(id);
      result.done.push(String(id));
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      result.failed.push({ id: String(id), status: error.status, message: error.message });
    }
  }
  return result;
}

export const DONE = { ok: true } as const;
