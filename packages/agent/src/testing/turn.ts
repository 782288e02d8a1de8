import { DEFAULT_SETTINGS, type HoldRequest, type Meter, type Settlement, type TranscriptEntry } from '@capstan/core';
import { startScriptedModel, type Script, type ScriptedModelOptions } from '@capstan/demo';
import { onTestFinished } from 'vitest';
import { providerFor } from '../providers/index.ts';
import type { Turn } from '../turn/turn.ts';
import { redact, testWorkbench } from './workbench.ts';

interface Options extends Partial<Omit<Turn, 'caps'>> {
  caps?: Partial<Turn['caps']>;
  files?: Record<string, string | Buffer>;
  server?: Omit<ScriptedModelOptions, 'reply'>;
}

/** A coder's turn against a scripted model over HTTP, with a meter that grants every hold. */
export async function testTurn(reply: Script, { files, server, caps, ...overrides }: Options = {}) {
  const model = await startScriptedModel({ reply, ...server });
  onTestFinished(() => model.close());
  const name = overrides.model ?? DEFAULT_SETTINGS.model;
  const provider = providerFor(name, {
    anthropic: { apiKey: 'dummy', baseURL: model.url },
    openai: { baseURL: `${model.url}/v1` },
  });
  if ('missing' in provider) throw new Error(provider.missing);

  const holds: HoldRequest[] = [];
  const settlements: Settlement[] = [];
  const transcript: TranscriptEntry[] = [];
  const meter: Meter = {
    hold: async (request) => ({
      kind: 'held',
      hold: { callId: String(holds.push(request)), maxTokens: 32_000, limitedBy: null },
    }),
    settle: async (_, settlement) => void settlements.push(settlement),
  };
  const { workbench, root } = testWorkbench(files);
  const turn: Turn = {
    role: 'coder',
    ticket: '7',
    round: 2,
    lens: null,
    model: name,
    effort: 'medium',
    caps: { ...DEFAULT_SETTINGS.caps, ...caps },
    cacheLifetime: '5m',
    prompt: { system: 'System.', blocks: [{ name: 'ticket', text: 'Do it.' }], diffs: [] },
    provider,
    meter,
    workbench,
    record: (entry) => void transcript.push(entry),
    redact,
    signal: new AbortController().signal,
    ...overrides,
  };
  return { turn, model, holds, settlements, transcript, root };
}
