// Yarn, and npm before 11, build a git dependency even with scripts off. To do so they start a program in its folder.
const { ChildProcess } = require('node:child_process');
const { readFileSync, writeSync } = require('node:fs');
const { basename, resolve } = require('node:path');

const project = process.cwd();
const { spawn } = ChildProcess.prototype;

ChildProcess.prototype.spawn = function (options) {
  const folder = resolve(options.cwd ?? project);
  if (folder === project || basename(options.file) === 'git') return spawn.call(this, options);
  try {
    writeSync(2, `\nNot built: ${JSON.parse(readFileSync(resolve(folder, 'package.json'), 'utf8')).name}\n`);
  } finally {
    process.exit(1);
  }
};
