// Loaded into every Node process of a test run. It finds out which runner the process is, if any, and records its tests.
const { realpathSync } = require('node:fs');
const { createRequire } = require('node:module');
const { join } = require('node:path');
const vm = require('node:vm');
const { isMainThread } = require('node:worker_threads');
const { explain, goesOn, note } = require('./journal.cjs');

const RUNNERS = [
  [/\/(\.?bin\/vitest|vitest\/vitest\.mjs)$/, recordVitest],
  [/\/(\.?bin\/jest|jest(-cli)?\/bin\/jest\.js|react-scripts\/scripts\/test\.js)$/, recordJest],
  [/\/(\.?bin\/_?mocha|mocha\/bin\/_?mocha(\.js)?|mocha\/lib\/cli\/cli\.c?js)$/, recordMocha],
  [/\/yarn(pkg|-[\d.]+)?(\.c?js)?$/, redirectYarn],
];

// What a test starts is that test's own business, even if it is a test runner.
if (isMainThread && !process.env.CAPSTAN_INSIDE_TEST) {
  const runner = RUNNERS.find(([pattern]) => pattern.test(process.argv[1] ?? ''));
  if (runner) runner[1]();
  else require('./node-test.cjs');
  const launchers = `${join(__dirname, 'bin')}:`;
  if (!process.env.CAPSTAN_INSIDE_TEST && !process.env.PATH?.includes(launchers)) {
    process.env.PATH = launchers + process.env.PATH;
  }
}

function addArguments(...added) {
  const end = process.argv.indexOf('--');
  process.argv.splice(end < 0 ? process.argv.length : end, 0, ...added);
  process.env.CAPSTAN_INSIDE_TEST = '1';
}

/** Yarn runs scripts with a `node` of its own first on PATH, which leads to this path. */
function redirectYarn() {
  process.env.CAPSTAN_NODE = process.execPath;
  process.execPath = join(__dirname, 'bin', 'node');
}

function recordVitest() {
  addArguments('--reporter=default', `--reporter=${join(__dirname, 'vitest.mjs')}`);
}

function recordJest() {
  const given = [...process.argv];
  if (goesOn) process.argv = given.filter((word) => !/^(-b|--bail(=\d+)?)$/.test(word));
  addArguments(...(goesOn ? ['--bail=0'] : []), `--testResultsProcessor=${join(__dirname, 'jest.cjs')}`);
  note({ event: 'started' });
  // Tests may run in Jest's own process and read its arguments. Each test file starts by making a context.
  const { createContext } = vm;
  vm.createContext = (...options) => {
    process.argv = given;
    vm.createContext = createContext;
    return createContext(...options);
  };
}

function recordMocha() {
  const { Runner, Suite } = createRequire(realpathSync(process.argv[1]))('mocha');
  const { bail } = Suite.prototype;
  Suite.prototype.bail = function (...given) {
    return bail.apply(this, goesOn ? given.map(() => false) : given);
  };
  const { emit } = Runner.prototype;
  const outcomes = { pass: 'passed', fail: 'failed', pending: 'skipped' };
  Runner.prototype.emit = function (event, test, error) {
    if (event === 'start') {
      process.env.CAPSTAN_INSIDE_TEST = '1';
      note({ event: 'started' });
    }
    if (event === 'test') note({ event: 'running', title: test.fullTitle() });
    if (event === 'end') note({ event: 'ended' });
    if (Object.hasOwn(outcomes, event)) {
      const title = test.titlePath?.().join(' > ') ?? test.fullTitle();
      note({ event: 'test', file: test.file, title, outcome: outcomes[event], message: error && explain(error) });
    }
    return emit.apply(this, arguments);
  };
}
