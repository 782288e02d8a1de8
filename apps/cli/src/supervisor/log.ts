import { copyFileSync, fstatSync, ftruncateSync, writeSync } from 'node:fs';
import { explain } from '../explain.ts';
import { logFile } from '../stack/home.ts';

const STANDARD_OUTPUT = 1;
const LIMIT_BYTES = 20 * 1024 * 1024;

/** Appends to the home's log, which is the supervisor's standard output. One older file is kept. */
export function appendToLog(home: string, line: string): void {
  try {
    if (fstatSync(STANDARD_OUTPUT).size > LIMIT_BYTES) {
      copyFileSync(logFile(home), `${logFile(home)}.1`);
      ftruncateSync(STANDARD_OUTPUT);
    }
    writeSync(STANDARD_OUTPUT, `${line}\n`);
  } catch {
    // A full disk must not stop the process that reports it.
  }
}

/** A warning in the shape of the other parts' log lines. */
export function warningLine(msg: string): string {
  return JSON.stringify({ level: 40, time: Date.now(), pid: process.pid, name: 'supervisor', msg });
}

const REPEAT_AFTER_MS = 60_000;
let lastTrouble = { text: '', at: 0 };

/** What to show at a terminal for a line of a part's log: only errors, and the same one once a minute. */
export function troubleIn(line: string): string | null {
  if (!/^\{"level":(50|60|"error"|"fatal"),.*\}$/.test(line)) return null;
  const { msg, err }: { msg?: string; err?: { message?: string } } = JSON.parse(line);
  const text = explain(new Error([...new Set([msg, err?.message])].filter(Boolean).join(': ')));
  if (text === lastTrouble.text && Date.now() - lastTrouble.at < REPEAT_AFTER_MS) return null;
  lastTrouble = { text, at: Date.now() };
  return text;
}
