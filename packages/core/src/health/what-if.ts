import { z } from 'zod';
import type { Examination } from './examine.ts';
import { measure, measureSchema, sum } from './measure.ts';

export const REPLAYABLE_CAPS = ['designStreak', 'designCeiling', 'gateStreak', 'authorTurns', 'budget'] as const;
type ReplayableCap = (typeof REPLAYABLE_CAPS)[number];

export const whatIfSchema = z.object({
  interrupted: measureSchema,
  interruptedButMerged: measureSchema,
  savedUsd: z.number().describe('If every interrupted ticket had ended there'),
  looser: measureSchema.describe('Tickets that ran under a tighter limit. What they would have done cannot be known'),
});
export type WhatIf = z.infer<typeof whatIfSchema>;

/** Replays past tickets under another limit. A log shows where a tighter cap would have fired, never what a looser one would have bought. */
export function whatIf(tickets: Examination[], cap: ReplayableCap, limit: number): WhatIf {
  const isLooser = ({ caps }: Examination) => limit > (caps[cap]?.limit ?? Infinity);
  const replayable = tickets.filter((ticket) => !isLooser(ticket));
  const stopUsd = ({ caps, spentUsd }: Examination) => {
    if (cap === 'budget') return spentUsd > limit ? limit : undefined;
    // At its own limit the ticket did stop, and what it spent afterwards was a person's choice.
    return limit < caps[cap].limit ? caps[cap].stopsUsd[limit - 1] : undefined;
  };
  const stopped = (ticket: Examination) => stopUsd(ticket) !== undefined;
  return {
    interrupted: measure(replayable, stopped),
    interruptedButMerged: measure(replayable.filter(stopped), ({ status }) => status === 'merged'),
    savedUsd: sum(replayable, (ticket) => ticket.spentUsd - (stopUsd(ticket) ?? ticket.spentUsd)),
    looser: measure(tickets, isLooser),
  };
}
