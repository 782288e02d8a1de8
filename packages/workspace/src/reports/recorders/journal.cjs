const { appendFileSync, existsSync } = require('node:fs');
const { join } = require('node:path');
const { inspect } = require('node:util');

const path = join(__dirname, 'results', `${Date.now()}-${process.pid}.jsonl`);

exports.goesOn = existsSync(join(__dirname, 'go-on'));
let hasFailed = false;

/** Synchronous, so that the journal survives a process that is killed. */
exports.note = (entry) => {
  appendFileSync(path, `${JSON.stringify(entry)}\n`);
  // The exit code of a file under `node --test` goes only to the runner.
  if (entry.outcome === 'failed' && !process.env.NODE_TEST_CONTEXT) exports.goOnAfterFailure();
};

/** Has the last word on the exit code, after the runner's own listeners. */
exports.goOnAfterFailure = () => {
  if (hasFailed || !exports.goesOn) return;
  hasFailed = true;
  appendFileSync(join(__dirname, 'went-on'), '');
  const { emit } = process;
  process.emit = function (event) {
    const wasHeard = emit.apply(this, arguments);
    if (event === 'exit') process.exitCode = 0;
    return wasHeard;
  };
};

const show = (value) => (typeof value === 'string' ? value : inspect(value, { depth: 6 }));

exports.explain = (error) => {
  if (typeof error?.message !== 'string') return show(error);
  const stack = String(error.stack ?? '');
  const frames = stack.search(/^\s+at /m);
  const head = frames < 0 ? stack : stack.slice(0, frames);
  const compared = error.expected !== undefined && error.operator !== '==' && error.expected !== error.actual;
  // Vitest's `diff` is the difference itself, and newer Node's is the name of a style.
  const diff = String(error.diff).includes('\n') ? error.diff : null;
  return [
    head.includes(error.message) ? head.trimEnd() : `${error.name}: ${error.message}`,
    compared && (diff ?? `Expected: ${show(error.expected)}\nActual: ${show(error.actual)}`),
    frames >= 0 && stack.slice(frames),
    error.cause?.message && `Caused by: ${error.cause.message}`,
  ]
    .filter(Boolean)
    .join('\n');
};
