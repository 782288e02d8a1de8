import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { probeSandbox, runSandboxed, type SandboxedCommand } from '../index.ts';
import { markedSleep, temporaryFolder, until } from '../testing/project.ts';
import { HeadAndTail } from './head-and-tail.ts';

const run = (command: string, rest: Partial<SandboxedCommand> = {}) =>
  runSandboxed({ sandbox: 'bubblewrap', folder: temporaryFolder(), command, timeoutMs: 100_000, ...rest });

test('the probe finds a working sandbox', async () => {
  expect(await probeSandbox()).toEqual({ ok: true });
});

describe.each(['bubblewrap', 'none'] as const)('with the sandbox %s', (sandbox) => {
  test('a command reads what it is given, or nothing, and keeps what it writes', async () => {
    const folder = temporaryFolder();
    expect(await run('tee kept', { sandbox, folder, stdin: 'given' })).toMatchObject({ exitCode: 0, output: 'given' });
    expect(readFileSync(join(folder, 'kept'), 'utf8')).toBe('given');
    expect((await run('cat; echo $PAGER $TERM', { sandbox })).output).toBe('cat dumb\n');
  });

  test('a command that hangs is stopped', async () => {
    const result = await run('sleep 1000', { sandbox, timeoutMs: 200 });
    expect(result).toMatchObject({
      timedOut: true,
      exitCode: 137,
      output: expect.stringContaining('still running after 0.2 s'),
    });
  });

  test('an abort ends the command and its children', async () => {
    const [child, controller] = [markedSleep(), new AbortController()];
    const running = run(`trap '' TERM; ${child.command} & wait`, { sandbox, signal: controller.signal });
    await until(child.isRunning);
    controller.abort(new Error('Cancelled'));
    await expect(running).rejects.toThrow('Cancelled');
    await until(async () => !(await child.isRunning()));
  });
});

test('a daemon ends with the command that started it', async () => {
  const [daemon, folder] = [markedSleep(), temporaryFolder()];
  const running = run(`setsid nohup ${daemon.command} > /dev/null 2>&1 & until [ -e go ]; do sleep 0.02; done`, {
    folder,
  });
  await until(daemon.isRunning);
  await run('touch go', { folder });
  expect((await running).exitCode).toBe(0);
  await until(async () => !(await daemon.isRunning()));
});

test('memory is limited over all processes together', async () => {
  const hog = `python3 -c 'import time; held = b"x" * 60_000_000; time.sleep(1000)'`;
  expect(await run(`${hog} & ${hog} & wait`, { memoryBytes: 100_000_000 })).toMatchObject({
    exceeded: 'memory',
    timedOut: false,
  });
});

test('a command is stopped before the disk is full, and is not blamed', async () => {
  await expect(run('sleep 1000', { spareDiskBytes: Infinity })).rejects.toMatchObject({
    name: 'SetupError',
    message: expect.stringContaining('nearly full'),
  });
});

test('100 MB of output gives a marked head and tail', async () => {
  const { output, truncated } = await run('echo first; yes | head -c 100000000; echo last', { outputBytes: 3000 });
  expect(truncated).toBe(true);
  expect(output).toMatch(/^first\n[y\n]+\[… 99,997,011 bytes of output cut …\][y\n]+last\n$/);
});

test('a cut leaves no broken character', async () => {
  const { output } = await run(`printf '語%.0s' {1..100}`, { outputBytes: 30 });
  expect(output).toMatch(/^語{3}\n.*\n語{6}$/);
});

test('any bytes come back as text that can be stored', async () => {
  expect((await run(String.raw`printf '\033[31mred\033[0m \000 \377'`)).output).toBe('red \uFFFD \uFFFD');
});

test('variables apply inside the sandbox only, and cannot become options', async () => {
  const planted = join(temporaryFolder(), 'ran');
  await run('true', { env: { BASH_ENV: `$(touch ${planted})` } });
  expect(existsSync(planted)).toBe(false);
  await expect(run('true', { env: { A: 'x\0--share-net' } })).rejects.toThrow('NUL');
});

test('an excerpt is the same however the output is split', () => {
  const property = fc.property(
    fc.array(fc.string({ maxLength: 40 })),
    fc.integer({ min: 3, max: 60 }),
    (chunks, limit) => {
      const split = chunks.reduce((excerpt, chunk) => excerpt.add(Buffer.from(chunk)), new HeadAndTail(limit));
      expect(split.toString()).toBe(new HeadAndTail(limit).add(Buffer.from(chunks.join(''))).toString());
      expect(split.toString() === chunks.join('')).toBe(chunks.join('').length <= limit);
    },
  );
  fc.assert(property, { seed: 1 });
});
