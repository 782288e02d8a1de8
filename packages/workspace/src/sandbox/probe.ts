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

/**
 * A root worker's commands would own the machine's device files and the entries of /proc, and could change their
 * modes. Read-only mounts prevent that. Bubblewrap cannot make one on which devices still work, so `unshare` does.
 */
const IS_ROOT = process.getuid?.() === 0;
export const PROC = ['--proc', '/proc', ...(IS_ROOT ? ['--remount-ro', '/proc'] : [])];
const DIE_FIRST = '{ echo 1000 > /proc/self/oom_score_adj; } 2> /dev/null';
export const BUBBLEWRAP: [string, ...string[]] = IS_ROOT
  ? ['unshare', '-rm', 'sh', '-c', `${DIE_FIRST}; mount -no remount,bind,ro /dev && exec bwrap "$@"`, 'sh']
  : ['sh', '-c', `${DIE_FIRST}; exec bwrap "$@"`, 'sh'];

export function tryBubblewrap(args: string[]) {
  const [program, ...start] = BUBBLEWRAP;
  return runProgram(program, [...start, ...ISOLATION, '--ro-bind', '/', '/', ...PROC, ...args, 'true'], {
    timeoutMs: 60_000,
  });
}

/** Starts a real sandbox, since an installed bubblewrap may still be forbidden to work. */
export async function probeSandbox(): Promise<SandboxProbe> {
  if (process.platform !== 'linux') {
    const problem = 'The sandbox needs Linux';
    return { ok: false, problem, remedy: 'run Capstan with Docker Compose for real work (the demo needs no sandbox)' };
  }
  if (!(await runProgram('bwrap', ['--version']).catch(() => null))) {
    const remedy = 'install it with `sudo apt-get install bubblewrap`, or run Capstan with Docker Compose';
    return { ok: false, problem: 'Bubblewrap is not installed', remedy };
  }
  const result = await tryBubblewrap([]);
  if (result.exitCode === 0) return { ok: true };

  const restricted = existsSync(APPARMOR_SWITCH) && readFileSync(APPARMOR_SWITCH, 'utf8').trim() === '1';
  return {
    ok: false,
    problem: `Bubblewrap cannot start a sandbox (${result.stderr.trim().split('\n')[0]})`,
    remedy:
      restricted && !IS_ROOT
        ? 'give it the AppArmor profile in docs/security.md'
        : 'allow unprivileged user namespaces or, in a container, use the security options in docker-compose.yml',
  };
}
