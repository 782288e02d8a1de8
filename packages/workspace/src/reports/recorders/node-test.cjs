// Records node:test from inside each test process, because a reporter flag would clash with the repository's own.
const { EventEmitter } = require('node:events');
const { readFileSync } = require('node:fs');
const { join, resolve } = require('node:path');
const { Readable } = require('node:stream');
const { explain, goOnAfterFailure, note } = require('./journal.cjs');

const main = process.argv[1];
const isTestFile = Boolean(process.env.NODE_TEST_CONTEXT);
const titles = [];
const outcomes = new Set();
let started = false;
let relaysOthers = false;
let crash;

function start() {
  if (started) return;
  started = true;
  process.env.CAPSTAN_INSIDE_TEST = '1';
  note({ event: 'started' });
  process.on('uncaughtExceptionMonitor', (error) => (crash ??= error));
  process.on('exit', (code) => {
    if (code && !outcomes.has('failed')) record('', 'failed', crash ? explain(crash) : `It exited with ${code}.`);
    // As in Node's own count, a file of plain assertions is one test.
    if (outcomes.size === 0) record('', 'passed');
    note({ event: 'ended' });
  });
}

function record(title, outcome, message, { file, line } = {}) {
  outcomes.add(outcome);
  note({ event: 'test', file: isTestFile ? main : (file ?? main), title, outcome, message, line });
}

function observe(event, test) {
  // `node --test` queues one test for each file, and passes on what the file's own process records.
  if (!started && event === 'test:enqueue' && resolve(test.name) === (test.file ?? test.name)) relaysOthers = true;
  if (relaysOthers && event === 'test:fail' && test.todo === undefined) goOnAfterFailure();
  if (relaysOthers) return;
  if (event === 'test:enqueue') start();
  if (event === 'test:dequeue') note({ event: 'running', title: test.name });
  if (event === 'test:start') titles.splice(test.nesting, Infinity, test.name);
  if (event !== 'test:pass' && event !== 'test:fail') return;

  const title = [...titles.slice(0, test.nesting), test.name].join(' > ');
  const { error, type } = test.details;
  if (test.skip !== undefined || test.todo !== undefined) record(title, 'skipped', undefined, test);
  else if (!error && type !== 'suite') record(title, 'passed', undefined, test);
  else if (error && error.failureType !== 'subtestsFailed')
    record(title, 'failed', explain(error.cause ?? error), test);
}

Readable.prototype.emit = function (event, data) {
  if (typeof event === 'string' && event.startsWith('test:') && typeof data?.nesting === 'number') observe(event, data);
  return EventEmitter.prototype.emit.apply(this, arguments);
};

const root = readFileSync(join(__dirname, 'root'), 'utf8').trim();
const TEST_CODE = /(^|\/)(tests?|specs?|__tests__)[/._-]|[._-](test|spec)\./;
const isTestCode = (text = '') => !text.includes('/node_modules/') && TEST_CODE.test(text.split(`${root}/`)[1] ?? '');

function mayEndTheTests(caller = '') {
  if (isTestCode(caller) || caller.includes('node:internal/test_runner') || caller.includes(`${main}:`)) return true;
  // Another runner ends the process itself.
  return caller.includes('/node_modules/') && (!started || outcomes.size > 0);
}

// Code under test that exits with 0 would otherwise end its tests as a success.
const { exit } = process;
process.exit = function (code) {
  if (!Number(code ?? process.exitCode ?? 0) && (started || isTestCode(main))) {
    const error = new Error('The code under test called process.exit() before its tests had finished.');
    if (!mayEndTheTests(String(error.stack).split('\n')[2])) {
      start();
      record('', 'failed', explain(error));
    }
  }
  return exit.apply(this, arguments);
};

if (isTestFile) start();
