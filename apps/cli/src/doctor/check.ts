/** `warn` is for what limits Capstan, and `fail` for what stops real work. */
export type Check =
  | { name: string; status: 'ok'; detail: string }
  | { name: string; status: 'warn' | 'fail'; detail: string; remedy: string };

export const passed = (name: string, detail: string): Check => ({ name, status: 'ok', detail });

export const warned = (name: string, detail: string, remedy: string): Check => ({
  name,
  status: 'warn',
  detail,
  remedy,
});

export const failed = (name: string, detail: string, remedy: string): Check => ({
  name,
  status: 'fail',
  detail,
  remedy,
});

export function describeChecks(checks: Check[]): string {
  const lines = checks.flatMap((check) => {
    const [first = '', ...rest] = [check.detail, ...('remedy' in check ? [check.remedy] : [])].join('\n').split('\n');
    const label = `${check.status.padEnd(6)}${check.name.padEnd(10)}`;
    return [label + first, ...rest.map((line) => ' '.repeat(label.length) + line)];
  });
  return lines.join('\n');
}
