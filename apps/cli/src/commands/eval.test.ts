import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { jsonLines, multiplyTasks } from '@capstan/lab/testing/tasks';
import { expect, test } from 'vitest';
import { newOperator } from '../stack/testing/operator.ts';

async function operatorWithTasks() {
  const operator = await newOperator();
  writeFileSync(join(operator.folder, 'tasks.jsonl.gz'), gzipSync(jsonLines(multiplyTasks(3))));
  return operator;
}

test('`eval grade` judges samples with no stack', async () => {
  const { folder, home, json, run } = await operatorWithTasks();
  const samples = [
    { task_id: 'Times/3', completion: 'def times(n): return 3 * abs(n)' },
    { task_id: 'Times/2', solution: 'times = lambda n: n + n' },
  ];
  writeFileSync(join(folder, 'samples.jsonl'), jsonLines(samples));
  expect(await json(['eval', 'grade', 'tasks.jsonl.gz', 'samples.jsonl'])).toEqual({
    results: [
      { task_id: 'Times/3', base: 'pass', plus: 'fail', feedback: 'Input: times(-101)\nExpected: -303\nActual: 303' },
      { task_id: 'Times/2', base: 'pass', plus: 'pass', feedback: '' },
    ],
  });
  expect(existsSync(join(home, 'postgres'))).toBe(false);
  expect(await run(['eval', 'grade', 'samples.jsonl', 'tasks.jsonl.gz'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('samples.jsonl, line 1: prompt'),
  });
});

test('an experiment that runs out of budget exits 3, and a resume finishes it', async () => {
  const { run } = await operatorWithTasks();
  const stopped = await run(['eval', 'loop', 'tasks.jsonl.gz', '--scripted', '--budget', '0.001']);
  expect(stopped).toMatchObject({ code: 3, stdout: expect.stringContaining('`capstan eval resume 1`') });

  const finished = await run(['eval', 'resume', '1', '--budget', '1']);
  expect(finished.code).toBe(0);
  expect(finished.stdout).toContain('says nothing about any real model');
  expect(finished.stdout).toMatch(/^Try again +50.0%.*\n.*\nReal feedback +100.0%/m);
});
