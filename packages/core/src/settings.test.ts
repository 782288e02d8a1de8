import { expect, test } from 'vitest';
import { resolveSettings, settingsLayerSchema } from './settings.ts';

test('the ticket outweighs the dashboard, which outweighs the file, key by key', () => {
  const { settings, sources } = resolveSettings({
    ticket: { budget: 3 },
    repository: { budget: 4, lane: 'full', caps: { designStreak: 2 } },
    file: { budget: 5, lane: 'quick', test: 'make test', caps: { authorTurns: 9 } },
    detected: { test: 'npm test', setup: 'npm ci' },
  });
  expect(settings).toMatchObject({ budget: 3, lane: 'full', test: 'make test', setup: 'npm ci' });
  expect(settings.caps).toMatchObject({ designStreak: 2, authorTurns: 9, gateStreak: 3 });
  expect(sources).toMatchObject({ budget: 'ticket', lane: 'repository', test: 'file', 'caps.authorTurns': 'file' });
});

test('a layer with an unknown key is refused', () => {
  expect(settingsLayerSchema.safeParse({ tset: 'npm test' }).success).toBe(false);
  expect(settingsLayerSchema.safeParse({ caps: { streak: 1 } }).success).toBe(false);
});
