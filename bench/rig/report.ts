import { cpus, loadavg, totalmem } from 'node:os';

export const progress = (line: string): void => console.error(line);

/** Prints Markdown, with the load beside it, since a busy machine distorts every time. */
export function table(title: string, header: string[], rows: string[][]): void {
  const lines = [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`);
  console.log(`\n### ${title}\n\n${lines.join('\n')}\n\nLoad average: ${loadavg()[0]?.toFixed(1)}`);
}

export const machine = (): string =>
  `${cpus().length} cores of ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.version}`;

export function percentile(values: number[], share: number): number {
  const value = values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];
  if (value === undefined) throw new Error('Nothing was measured');
  return value;
}

export const median = (values: number[]): number => percentile(values, 0.5);
export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

export async function timeOf(work: () => unknown): Promise<number> {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

/** One after another, so that no run competes with the next. */
export async function repeated<T>(times: number, work: (index: number) => Promise<T>): Promise<T[]> {
  const results: T[] = [];
  for (let index = 0; index < times; index++) results.push(await work(index));
  return results;
}

export const ms = (value: number): string => `${value.toFixed(value < 30 ? 1 : 0)} ms`;
export const mib = (bytes: number): string => `${(bytes / 2 ** 20).toFixed(1)} MiB`;
export const usd = (value: number): string => `$${value.toFixed(4)}`;
export const verdict = (met: boolean): string => (met ? 'met' : 'MISSED');
