import type { SubmittedFinding } from '@capstan/core';
import { clip } from './text.ts';

/** As long as a reviewer's claim may be. */
export const CLAIM_LIMIT = 2000;

/** What a person or a check asks for always blocks. A long request becomes several findings, so that none is cut. */
export function blockers(location: string, text: string): SubmittedFinding[] {
  const parts =
    text.trim().match(new RegExp(`[^]{1,${CLAIM_LIMIT - 20}}(?=\\s|$)|[^]{1,${CLAIM_LIMIT - 20}}`, 'g')) ?? [];
  return parts.map((part, i) => ({
    id: String(i + 1),
    severity: 'major',
    blocking: true,
    location: clip(location, 500),
    claim: parts.length > 1 ? `(${i + 1} of ${parts.length}) ${part.trim()}` : part,
  }));
}
