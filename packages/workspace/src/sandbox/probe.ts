import { existsSync, readFileSync } from 'node:fs';
import { runProgram } from '../program.ts';

export type SandboxProbe = { ok: true } | { ok: false; problem: string; remedy: string };

/** Never root inside: Postgres and others refuse to run as root, and root could undo a read-only mount. */
export const SANDBOX_USER = '1000';
export const ISOLATION = [
  ...'--unshare-all --unshare-user --die-with-parent --cap-drop ALL --hostname sandbox'.split(' '),
  ...['--uid', SANDBOX_USER, '--gid', SANDBOX_USER],
];

const APPARMOR_SWITCH = '/proc/sys/kernel/apparmor_restrict_unprivileged_userns';

export const tryBubblewrap = (args: string[]) =>
  runProgram('bwrap', [...ISOLATION, '--ro-bind', '/', '/', '--proc', '/proc', ...args, 'true'], { timeoutMs: 60_000 });

/** Starts a real sandbox, since an installed bubblewrap may still be forbidden to work. */
export async function probeSandbox(): Promise<SandboxProbe> {
  if (process.platform !== 'linux') {
    const problem = 'The sandbox needs Linux';
    return { ok: false, problem, remedy: 'run Capstan with Docker Compose for real work (the demo needs no sandbox)' };
  }
  const result = await tryBubblewrap([]).catch(() => null);
  if (!result) {
    const remedy = 'install it with `sudo apt-get install bubblewrap`, or run Capstan with Docker Compose';
    return { ok: false, problem: 'Bubblewrap is not installed', remedy };
  }
  if (result.exitCode === 0) return { ok: true };

  const restricted = existsSync(APPARMOR_SWITCH) && readFileSync(APPARMOR_SWITCH, 'utf8').trim() === '1';
  return {
    ok: false,
    problem: `Bubblewrap cannot start a sandbox (${result.stderr.trim().split('\n')[0]})`,
    remedy: restricted
      ? 'give it the AppArmor profile in docs/security.md'
      : 'allow unprivileged user namespaces or, in a container, use the security options in docker-compose.yml',
  };
}
