import { DEFAULT_SETTINGS, resolveSettings } from '@capstan/core';
import { expect, test } from 'vitest';
import { applyEdits, textOf } from './edits.ts';
import { GROUPS, REPOSITORY_GROUPS } from './fields.ts';

const FIELDS = Object.values({ ...REPOSITORY_GROUPS, ...GROUPS }).flat();

test('every setting has a field, whose text gives the same value back', () => {
  const { settings } = resolveSettings({
    file: {
      test: 'npm test',
      timeout: 90,
      checks: ['npm run lint', 'tsc'],
      services: ['postgres', { name: 'mail', command: 'maild', ready: 'true' }],
      env: { URL: 'x?a=b', EMPTY: '' },
      models: { checker: 'openai/gpt' },
      approve: ['design', 'pull_request'],
      checker: false,
    },
  });
  const edits = Object.fromEntries(FIELDS.map((field) => [field.key, textOf(field, settings)]));

  expect(applyEdits({}, FIELDS, edits)).toEqual({ kind: 'valid', layer: settings });
  expect(new Set(FIELDS.map(({ key }) => key.split('.')[0]))).toEqual(new Set(Object.keys(DEFAULT_SETTINGS)));
});

test('only edited keys change, and a reset leaves the key out', () => {
  const layer = { budget: 5, lane: 'full' as const, caps: { designStreak: 2, gateStreak: 4 } };
  expect(applyEdits(layer, FIELDS, { lane: null, 'caps.designStreak': null, protected: '' })).toEqual({
    kind: 'valid',
    layer: { budget: 5, caps: { gateStreak: 4 }, protected: [] },
  });
});

test('a fault is reported at its field', () => {
  const edited = applyEdits({}, FIELDS, { 'caps.designStreak': '0', reviewers: 'two words', env: 'NO_VALUE' });
  expect(edited.kind === 'invalid' && Object.keys(edited.faults).sort()).toEqual([
    'caps.designStreak',
    'env',
    'reviewers',
  ]);
});
