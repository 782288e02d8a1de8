import { DEFAULT_SETTINGS, type TurnFailure } from '@capstan/core';
import { textOf } from '../providers/provider.ts';
import { Conversation } from './conversation.ts';
import { meteredCall } from './metered-call.ts';
import { mapStrings, scrubber } from './scrub.ts';
import { headersOf, type Asker } from './turn.ts';

export type Answer =
  /** `complete` is false for a reply that was cut short or declined. */
  { kind: 'answered'; text: string; complete: boolean; callId: string } | { kind: 'failed'; failure: TurnFailure };

/** One metered question, with no tools and no cache. */
export async function askOnce(asker: Asker & { system: string; text: string }): Promise<Answer> {
  const { model, effort, provider } = asker;
  const scrub = scrubber(asker.redact);
  const request = { model, effort, system: scrub(asker.system), tools: [], headers: headersOf(asker) };
  const parts = [{ type: 'text' as const, text: scrub(asker.text) }];
  const conversation = new Conversation({ ...request, parts }, provider.imageTokens, null);

  const call = await meteredCall(
    { ...asker, caps: DEFAULT_SETTINGS.caps, notice() {} },
    { ...request, messages: conversation.messages() },
    { inputTokens: conversation.inputTokens, cacheLifetime: null },
  );
  if (call.kind === 'failed') return mapStrings(call, scrub);
  const { reply, hold } = call;
  if (reply.stop === 'truncated' && hold.limitedBy)
    return { kind: 'failed', failure: { kind: 'budget', budget: hold.limitedBy } };
  return {
    kind: 'answered',
    text: scrub(textOf(reply.parts)),
    complete: reply.stop === 'finished',
    callId: hold.callId,
  };
}
