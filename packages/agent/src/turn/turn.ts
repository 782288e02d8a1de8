import type {
  CacheLifetime,
  Caps,
  Meter,
  Role,
  Settings,
  Submission,
  TranscriptEntry,
  TurnFailure,
} from '@capstan/core';
import type { Prompt } from '../prompt/build-prompt.ts';
import type { Provider } from '../providers/provider.ts';
import type { Workbench } from '../tools/tool.ts';
import type { Redact } from './scrub.ts';

/** Who is asking which model. It goes out in the `x-capstan-*` headers. */
export interface Asker {
  role: Role;
  ticket: string;
  round: number;
  lens: string | null;
  model: string;
  effort: Settings['effort'];
  provider: Provider;
  meter: Meter;
  redact: Redact;
  signal: AbortSignal;
}

export interface Turn<R extends Role = Role> extends Asker {
  role: R;
  caps: Pick<Caps, 'repeatedCalls' | 'turnCalls' | 'turnMinutes' | 'providerMinutes'>;
  cacheLifetime: CacheLifetime;
  prompt: Prompt;
  workbench: Workbench;
  record(entry: TranscriptEntry): void | Promise<void>;
  /** Called as each reply begins. After the first, other turns can read this one's prompt from the cache. */
  onReplyBegun?: () => void;
  /** A further check of a submission that fits its schema. Returns what the model must correct, or null. */
  vet?(submission: Submission<R>): string | null | Promise<string | null>;
}

export type TurnOutcome<R extends Role = Role> =
  /** `unseen` are the changed files whose diff the model was never shown in full. */
  { kind: 'submitted'; submission: Submission<R>; unseen: string[] } | { kind: 'failed'; failure: TurnFailure };

export const headersOf = ({ ticket, role, round, lens }: Asker): Record<string, string> => ({
  'x-capstan-ticket': ticket,
  'x-capstan-role': role,
  'x-capstan-round': String(round),
  ...(lens && { 'x-capstan-lens': lens }),
});
