import { resolveSettings, type SettingsLayer } from '@capstan/core';
import { createProject, type Files } from '../../testing/project.ts';
import { describeChange, readRepositorySettings, runGates, type Bench } from '../index.ts';
import type { GateRequest } from '../run-gates.ts';

/** A repository with the settings that Capstan would give it, and a cache that stores JSON as Postgres would. */
export async function createBench(files: Files, repository: SettingsLayer = {}, secrets: Record<string, string> = {}) {
  const project = await createProject(files);
  const { workspace, mirror, base } = project;
  const { settings } = resolveSettings({ ...(await readRepositorySettings(mirror, base)), repository });
  const stored = new Map<string, string>();
  const cache = {
    get: async (key: string) => JSON.parse(stored.get(key) ?? 'null'),
    set: async (key: string, json: unknown) => stored.set(key, JSON.stringify(json)),
  };
  const signal = new AbortController().signal;
  const bench: Bench = { workspace, mirror, baseCommit: base, settings, secrets, cache, signal };

  const judge = async (changes: Files, request: Partial<GateRequest> = {}) =>
    runGates(bench, { commit: await project.candidate(changes), scope: 'full', checker: null, mends: [], ...request });
  const describe = async (changes: Files) => describeChange(mirror, base, await project.candidate(changes), settings);
  return { ...project, bench, stored, judge, describe };
}

export const nodeTests = (...tests: string[]) =>
  [
    "const assert = require('node:assert/strict');",
    "const { describe, test } = require('node:test');",
    "const math = require('../math.js');",
    ...tests,
    '',
  ].join('\n');

export const ADDS = "test('adds', () => {\n  assert.equal(math.add(2, 3), 5);\n});";
export const DOUBLES = "test('doubles', () => {\n  assert.equal(math.double(4), 8);\n});";
export const MATH = 'exports.add = (a, b) => a + b;\nexports.double = (n) => n * 2;\n';
export const WRONG_MATH = MATH.replace('a + b', 'a - b');

export const NODE_PROJECT = {
  'capstan.yml': 'test: node --test\n',
  'math.js': MATH,
  'test/math.test.js': nodeTests(ADDS, DOUBLES),
};
