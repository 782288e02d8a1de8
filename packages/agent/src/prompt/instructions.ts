import type { Role } from '@capstan/core';
import candidate from './text/candidate.md?raw';
import checker from './text/checker.md?raw';
import codeReviewer from './text/code-reviewer.md?raw';
import coder from './text/coder.md?raw';
import designFields from './text/design-fields.md?raw';
import designReviewer from './text/design-reviewer.md?raw';
import designer from './text/designer.md?raw';
import findings from './text/findings.md?raw';
import correctness from './text/lens-correctness.md?raw';
import security from './text/lens-security.md?raw';
import simplicity from './text/lens-simplicity.md?raw';
import planner from './text/planner.md?raw';

const BY_ROLE: Record<Role, string[]> = {
  planner: [planner, designFields],
  designer: [designer, designFields],
  'design-reviewer': [designReviewer, findings],
  coder: [coder],
  checker: [checker],
  'code-reviewer': [codeReviewer, findings],
};

const BY_LENS = new Map(Object.entries({ correctness, simplicity, security }));

export const instructionsFor = (role: Role): string => BY_ROLE[role].join('\n');

/** What sets a reviewer or a candidate apart from the others that run beside it. */
export function lensFor(role: Role, lens: string): string {
  if (role === 'coder') return candidate;
  return BY_LENS.get(lens) ?? `Your lens is ${lens}: look at that above all, as a specialist in it would.`;
}
