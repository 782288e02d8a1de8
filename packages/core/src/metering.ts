import type { Role } from './roles.ts';

/** Tokens of one call. The fields do not overlap, whatever the vendor's own convention. */
export interface Usage {
  input: number;
  cacheRead: number;
  cacheWrite5m: number;
  cacheWrite1h: number;
  /** Thinking included. */
  output: number;
}

export const NO_USAGE: Usage = { input: 0, cacheRead: 0, cacheWrite5m: 0, cacheWrite1h: 0, output: 0 };

export type CacheLifetime = '5m' | '1h';

export const MAX_OUTPUT_TOKENS = 32_000;
export const MIN_OUTPUT_TOKENS = 4_096;

export interface HoldRequest {
  model: string;
  /** An upper bound, not a guess. */
  inputTokens: number;
  /** The longest cache lifetime that the request asks for, which sets its dearest rate. */
  cacheLifetime: CacheLifetime | null;
}

export interface Hold {
  callId: string;
  maxTokens: number;
  /** The budget that made `maxTokens` lower than usual, if one did. */
  limitedBy: SpentBudget | null;
}

export type SpentBudget =
  | { scope: 'ticket' | 'experiment'; limitUsd: number }
  | { scope: 'repository'; limitUsd: number; month: string; repositoryId: string }
  | { scope: 'installation'; limitUsd: number; month: string };

export type HoldResult =
  | { kind: 'held'; hold: Hold }
  | { kind: 'spent'; budget: SpentBudget }
  | { kind: 'unpriced'; model: string };

export type Settlement =
  /** Final usage arrived. */
  | { kind: 'measured'; usage: Usage }
  /** An HTTP error, or a connection never made. */
  | { kind: 'free' }
  /** Sent, with no final usage: charged its hold. */
  | { kind: 'estimated' };

/** The ledger as one turn sees it. */
export interface Meter {
  /** Waits while only other holds are in the way. Throws once the step's lease is lost. */
  hold(request: HoldRequest, signal: AbortSignal): Promise<HoldResult>;
  settle(hold: Hold, settlement: Settlement): Promise<void>;
}

/** Why a dispatch of a turn ended with no result. */
export type TurnFailure =
  | { kind: 'invalid_output'; detail: string }
  /** One call kept giving the same result. The turn can be dispatched afresh. */
  | { kind: 'repeating'; detail: string }
  /** The turn used up its calls or its time. */
  | { kind: 'turn_limit'; detail: string }
  | { kind: 'budget'; budget: SpentBudget }
  /** `shared` names a fault that stops every ticket alike, such as a refused key. */
  | { kind: 'provider'; detail: string; shared: string | null }
  | { kind: 'setup'; detail: string };

/** What is kept of a turn for people to read. No model is ever given it. */
export type TranscriptEntry =
  | { kind: 'prompt'; role: Role; model: string; system: string; blocks: { name: string; text: string }[] }
  | { kind: 'reply'; callId: string; text: string; stopReason: string }
  | { kind: 'tool'; name: string; input: unknown; output: string; failed: boolean; durationMs: number }
  /** A wait, a retry or a correction. */
  | { kind: 'notice'; text: string };
