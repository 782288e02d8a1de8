import { mkdtemp, open, rm, writeFile, type FileHandle } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { runSandboxed, SetupError, type RunResult, type SandboxKind } from '@capstan/workspace';
import harness from './python/harness.py?raw';
import inputs from './python/inputs.py?raw';
import mbpp from './python/mbpp.py?raw';
import values from './python/values.py?raw';

export const PROGRAMS = { harness: { harness, values }, inputs: { inputs, mbpp, values } };
export const MEMORY_BYTES = 4 * 2 ** 30;

const PROCESSES = 64;
const JOURNAL_BYTES = 64 * 2 ** 20;
const LOOK_EVERY_MS = 250;

export interface Python {
  sandbox: SandboxKind;
  /** The interpreter itself. A version manager's shim would cost more than most runs. */
  executable: string;
  version: string;
}

export async function findPython(sandbox: SandboxKind): Promise<Python> {
  const command = `python3 -c 'import sys; assert sys.version_info >= (3, 8); print(sys.executable); print(sys.version)'`;
  const { exitCode, output } = await inFolder((folder) =>
    runSandboxed({ sandbox, folder, command, timeoutMs: 60_000 }),
  );
  const [executable, version] = output.trim().split('\n').slice(-2);
  if (exitCode === 0 && executable && version) return { sandbox, executable, version };
  throw new SetupError(`The lab needs Python 3.8 or later. Install it, with \`python3\` on the PATH.\n${output}`);
}

export interface PythonRun {
  program: keyof typeof PROGRAMS;
  request: object;
  /** One for each journal that the program writes, given each line in turn. Returns true when it has seen enough. */
  readers: ((line: string) => boolean)[];
  timeoutMs: number;
  signal: AbortSignal | undefined;
}

/** Runs a program in the sandbox. Null if it was stopped because every reader had seen enough. */
export function runPython(python: Python, run: PythonRun): Promise<RunResult | null> {
  return inFolder(async (folder) => {
    const files = Object.entries(PROGRAMS[run.program]);
    await Promise.all(files.map(([name, text]) => writeFile(join(folder, `${name}.py`), text)));
    // Opened before any code runs, so that none can swap a journal for a link to the expected values.
    const journals = await Promise.all(
      run.readers.map(async (reader, index) => follow(await open(join(folder, `${index}.jsonl`), 'w+'), reader)),
    );
    try {
      return await watched(python, run, folder, journals);
    } finally {
      await Promise.all(journals.map(({ file }) => file.close()));
    }
  });
}

async function watched(python: Python, run: PythonRun, folder: string, journals: ReturnType<typeof follow>[]) {
  const enough = new AbortController();
  const running = runSandboxed({
    sandbox: python.sandbox,
    folder,
    command: `exec "$PYTHON" -B ${run.program}.py`,
    // The order of a set of strings must be the same in the reference's run and the candidate's.
    env: { PYTHON: python.executable, PYTHONHASHSEED: '0', OPENBLAS_NUM_THREADS: '1' },
    stdin: JSON.stringify(run.request),
    timeoutMs: run.timeoutMs,
    memoryBytes: MEMORY_BYTES,
    processes: PROCESSES,
    signal: AbortSignal.any([enough.signal, ...(run.signal ? [run.signal] : [])]),
  }).catch((error: unknown) => {
    if (enough.signal.aborted) return null;
    throw error;
  });
  for (;;) {
    const result = await Promise.race([running, sleep(LOOK_EVERY_MS, undefined, { ref: false })]);
    const satisfied = await Promise.all(journals.map(({ read }) => read()));
    if (result !== undefined) return result;
    if (satisfied.every(Boolean)) enough.abort();
  }
}

function follow(file: FileHandle, reader: (line: string) => boolean) {
  let position = 0;
  let rest = '';
  let satisfied = false;
  async function read(): Promise<boolean> {
    const size = Math.min((await file.stat()).size, JOURNAL_BYTES);
    if (satisfied || size <= position) return satisfied;
    const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(size - position), position });
    position += bytesRead;
    const lines = (rest + buffer.toString('latin1', 0, bytesRead)).split('\n');
    rest = lines.pop() ?? '';
    satisfied = lines.some((line) => line !== '' && reader(line)) || position === JOURNAL_BYTES;
    return satisfied;
  }
  return { file, read };
}

async function inFolder<T>(use: (folder: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), 'capstan-lab-'));
  try {
    return await use(folder);
  } finally {
    // Code may leave a folder that its owner cannot enter. That is no reason to lose its grade.
    await rm(folder, { recursive: true, force: true }).catch(() => {});
  }
}
