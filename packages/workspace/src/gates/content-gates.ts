import type { GateFailure } from '@capstan/core';
import { lintSource } from '@secretlint/core';
import { secretLintProfiler } from '@secretlint/profiler';
import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import { extname } from 'node:path';
import type { FileChange } from '../change/change.ts';
import { newLines } from '../change/patch.ts';
import { formsOf } from '../secret-forms.ts';
import { TOKEN } from './redactor.ts';

// The profiler keeps every mark for the life of the process.
secretLintProfiler.mark = () => {};

// Without its filter rule, a comment in the change cannot turn the scan off.
const SCANNERS = rules.filter(({ meta }) => meta.type === 'scanner').map((rule) => ({ id: rule.meta.id, rule }));
const MADE_UP_HOST = /@(localhost|127\.0\.0\.1|[\w-]+|([\w.-]+\.)?(example(\.\w+)?|test|invalid))(?![\w.-])/;
const MOST_FAILURES = 50;

export function conflictFailures(files: FileChange[]): GateFailure[] {
  return files.flatMap(({ path, before, after }): GateFailure[] => {
    if (!after?.includes('<<<<<<<') && !after?.includes('>>>>>>>')) return [];
    const marker = newLines(before, after).find(({ text }) => /^(<{7}|>{7})( |$)/.test(text));
    if (!marker) return [];
    const detail = 'Conflict markers are left in this file. Keep what both sides meant, and remove the markers.';
    return [
      { gate: 'conflicts', name: path, isTest: false, location: `${path}:${marker.line}`, detail, emptySignal: false },
    ];
  });
}

/** Secrets that the change adds. A failure says where one is, and never what it is. */
export async function secretFailures(files: FileChange[], knownSecrets: string[]): Promise<GateFailure[]> {
  const known = formsOf(knownSecrets);
  const failures = new Map<string, GateFailure>();
  for (const { path, after } of files) {
    if (after === null) continue;
    for (const { secret, what } of await secretsIn(path, after, known)) {
      if (failures.size >= MOST_FAILURES || files.some(({ before }) => before?.includes(secret))) continue;
      const location = `${path}:${after.slice(0, after.indexOf(secret)).split('\n').length}`;
      const detail = `This line adds ${what}. Remove it, and read the value from the environment. In a test, use a value that looks like no real credential.`;
      failures.set(location, {
        gate: 'secrets',
        name: `A secret in ${path}`,
        isTest: false,
        location,
        detail,
        emptySignal: false,
      });
    }
  }
  return [...failures.values()];
}

async function secretsIn(filePath: string, content: string, known: string[]) {
  const { messages } = await lintSource({
    // In a binary file, only tokens and known values are looked for.
    source: { filePath, content: content.includes('\0') ? '' : content, ext: extname(filePath), contentType: 'text' },
    options: { config: { rules: SCANNERS }, noPhysicFilePath: true },
  });
  const scanned = messages.map(({ range, ruleId }) => ({
    secret: content.slice(...range),
    what: `a credential (${ruleId.replace(/.*-rule-/, '')})`,
  }));
  return [
    ...(content.match(TOKEN) ?? []).map((secret) => ({ secret, what: 'an access token' })),
    ...scanned.filter(({ secret }) => !MADE_UP_HOST.test(secret)),
    ...known
      .filter((secret) => content.includes(secret))
      .map((secret) => ({ secret, what: 'a secret that Capstan holds' })),
  ];
}
