import { mkdir, mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { removeAll } from '../disk/files.ts';
import { hostPath } from '../program.ts';
import { SetupError } from '../setup-error.ts';
import { machineView, show } from './machine-view.ts';
import { removeNamedPipes } from './pipes.ts';
import { BUBBLEWRAP, ISOLATION, probeSandbox, PROC, SANDBOX_USER, tryBubblewrap } from './probe.ts';
import { baseEnvironment, type Folders, type Job, type Overlay, type Sandbox } from './sandbox.ts';
import { supervise } from './supervise.ts';
import { findToolchains } from './toolchains.ts';

/** The same for set-up and for every turn, so that a path recorded by an install means the checkout at hand. */
const INSIDE: Folders = { tree: '/sandbox/checkout', home: '/sandbox/home', scratch: '/sandbox/scratch', tmp: '/tmp' };

const SHARED_MEMORY_BYTES = 2 ** 30;
const FILE_KILOBYTES = 8 * 2 ** 20;
const THREADS_FOR_EACH_PROCESS = 16;
const NAME_LOOKUP = ['/etc/resolv.conf', '/etc/hosts', '/etc/nsswitch.conf'];
const PASSWD = `root:x:0:0::/root:/bin/sh\ncapstan:x:${SANDBOX_USER}:${SANDBOX_USER}::${INSIDE.home}:/bin/sh\n`;
const GROUP = `root:x:0:\ncapstan:x:${SANDBOX_USER}:\n`;
const HOSTS = '127.0.0.1 localhost sandbox\n::1 ip6-localhost\n';

/**
 * @param hidden Folders that stay out of sight even if they lie inside a toolchain or a system folder.
 * @param temporary A folder on the file system that will hold the overlays.
 */
export async function openBubblewrap(hidden: string[], temporary: string): Promise<Sandbox> {
  const works = (args: string[]) =>
    tryBubblewrap(args).then(
      ({ exitCode }) => exitCode === 0,
      () => false,
    );
  const [probe, canSize, canSeal, canOverlay] = await Promise.all([
    probeSandbox(),
    works(['--size', '4096', '--tmpfs', '/tmp']),
    works(['--disable-userns']),
    supportsOverlay(temporary, works),
  ]);
  if (!probe.ok) throw new SetupError(`${probe.problem}, so no code can be run safely: ${probe.remedy}.`);

  const toolchains = findToolchains();
  const machine = machineView(toolchains, hidden);
  const argsFor = ({ folders, gitFolder, overlays = [], network, env, limits }: Job) => [
    ...ISOLATION,
    ...(canSeal ? ['--disable-userns'] : []),
    ...[...PROC, '--dev', '/dev'],
    ...(canSize ? ['--size', String(Math.min(limits.memoryBytes, SHARED_MEMORY_BYTES))] : []),
    ...['--tmpfs', '/dev/shm', '--remount-ro', '/dev', '--bind', folders.tmp, INSIDE.tmp],
    ...machine,
    ...['--ro-bind-data', '5', '/etc/passwd', '--ro-bind-data', '6', '/etc/group'],
    ...(network
      ? ['--share-net', ...[...NAME_LOOKUP, ...network.certificates].flatMap(show)]
      : ['--ro-bind-data', '7', '/etc/hosts']),
    ...(['tree', 'home', 'scratch'] as const).flatMap((name) => ['--bind', folders[name], INSIDE[name]]),
    ...(gitFolder ? ['--ro-bind', gitFolder, join(INSIDE.tree, '.git')] : []),
    ...overlays.flatMap(overlayArgs),
    ...['--remount-ro', '/', '--chdir', INSIDE.tree, '--info-fd', '3'],
    // Set only inside: a repository's LD_PRELOAD or BASH_ENV must not reach the programs that build the sandbox.
    ...Object.entries({ ...baseEnvironment(toolchains, INSIDE), ...env }).flatMap((pair) => ['--setenv', ...pair]),
  ];

  return {
    kind: 'bubblewrap',
    canOverlay,
    toolchains,
    view: () => INSIDE,
    async run(job) {
      const bubblewrapArgs = argsFor(job);
      // A NUL would end an argument early, and what follows it would be read as an option.
      if (bubblewrapArgs.some((arg) => arg.includes('\0'))) {
        throw new SetupError('A secret or a value in `env` holds a NUL character: remove it.');
      }
      const argv = [...BUBBLEWRAP, '--args', '4', '--', 'bash', '--norc', '-c', limitsScript(job), 'bash', job.command];
      const documents = [`${bubblewrapArgs.join('\0')}\0`, PASSWD, GROUP, ...(job.network ? [] : [HOSTS])];
      try {
        return await supervise({ argv, cwd: '/', env: { PATH: hostPath() }, documents }, job);
      } finally {
        // Only the base's own code has the network, and a search would spoil the access times that show what it read.
        if (job.gitFolder && !job.network) await removeNamedPipes(job.folders);
      }
    },
  };
}

const overlayArgs = ({ lower, upper, work, at }: Overlay) => ['--overlay-src', lower, '--overlay', upper, work, at];

/** Backstops for what can happen between two of the supervisor's measurements. */
const limitsScript = ({ limits }: Job) =>
  `ulimit -c 0 -f ${FILE_KILOBYTES} -u ${limits.processes * THREADS_FOR_EACH_PROCESS} 2>/dev/null; exec bash --norc -c "$1"`;

/** Depends on bubblewrap's version, on the kernel, and on the file system that holds the checkouts. */
async function supportsOverlay(parent: string, works: (args: string[]) => Promise<boolean>): Promise<boolean> {
  const folder = await mkdtemp(join(parent, 'capstan-overlay-'));
  try {
    const [lower, upper, work] = [join(folder, 'lower'), join(folder, 'upper'), join(folder, 'work')];
    await Promise.all([lower, upper, work].map((part) => mkdir(part)));
    return await works(overlayArgs({ lower, upper, work, at: lower }));
  } finally {
    await removeAll(folder);
  }
}
