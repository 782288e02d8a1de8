import { createRequire } from 'node:module';

const { explain, goesOn, note } = createRequire(import.meta.url)('./journal.cjs');
const OUTCOMES = { pass: 'passed', fail: 'failed' };

function record(task, file, titles) {
  const errors = task.result?.errors ?? [];
  if (!task.tasks || errors.length > 0) {
    const outcome = OUTCOMES[task.result?.state] ?? 'skipped';
    note({ event: 'test', file, title: titles.join(' > '), outcome, message: errors.map(explain).join('\n') });
  }
  for (const child of task.tasks ?? []) record(child, file, [...titles, child.name]);
}

export default class Recorder {
  ended = false;

  onInit({ config, projects }) {
    if (goesOn) {
      for (const each of [config, ...projects.map((project) => project.config)]) each.bail = 0;
      config.coverage.reportOnFailure = true;
    }
    this.ignoresUnhandled = config.dangerouslyIgnoreUnhandledErrors;
    note({ event: 'started' });
  }

  onTestRunEnd(modules, unhandled) {
    this.onFinished(
      modules.map(({ task }) => task),
      unhandled,
    );
  }

  /** Vitest 2 calls only this, 4 only the other, and 3 both. */
  onFinished(files = [], unhandled = []) {
    if (this.ended) return;
    this.ended = true;
    for (const file of files) record(file, file.filepath, []);
    for (const error of this.ignoresUnhandled ? [] : unhandled) {
      note({ event: 'test', file: error.VITEST_TEST_PATH, title: '', outcome: 'failed', message: explain(error) });
    }
    note({ event: 'ended' });
  }
}
