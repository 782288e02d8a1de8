import type { Command } from 'commander';
import { escapeControls, plain } from './client/text.ts';

let printed = false;

/** A command's one result: `value` under `--json`, otherwise the text for people. */
export function print(command: Command, value: unknown, text: () => string): void {
  printed = true;
  const { json } = command.optsWithGlobals<{ json?: boolean }>();
  process.stdout.write(`${json ? escapeControls(JSON.stringify(value)) : text()}\n`);
}

/** Progress and notices go to standard error, so that they never mix with a result. */
export function progress(line: string): void {
  process.stderr.write(`${line}\n`);
}

/** Reports a failure. Under `--json` it is also the one value on standard output, unless there has been a result. */
export function printFailure(message: string, json: boolean): void {
  progress(`capstan: ${plain(message)}`);
  if (json && !printed) process.stdout.write(`${escapeControls(JSON.stringify({ error: message }))}\n`);
}
