import { open, readdir, readFile, stat, statfs } from 'node:fs/promises';

export interface Allowance {
  memoryBytes: number;
  processes: number;
  /** Kept free on the disk, which the database may share. */
  spareDiskBytes: number;
}

type Excess = 'memory' | 'processes' | null;

const SPARE_INODES = 10_000;

/**
 * Measures a sandbox through its own /proc. Resource limits cannot do this job: they bind one process at a time,
 * exempt root, and stop runtimes that reserve far more memory than they use.
 */
export async function exceededBy(initPid: number, allowance: Allowance): Promise<Excess> {
  // While the sandbox is built, this path leads now and then to the machine's own /proc. A handle stays where it is.
  const handle = await open(`/proc/${initPid}/root/proc`).catch(() => null);
  if (!handle) return null;
  try {
    const [inside, outside] = await Promise.all([handle.stat(), stat('/proc')]);
    return inside.dev === outside.dev ? null : await excessIn(`/proc/self/fd/${handle.fd}`, allowance);
  } finally {
    await handle.close();
  }
}

async function excessIn(proc: string, allowance: Allowance): Promise<Excess> {
  const pids = (await readdir(proc).catch(() => [])).filter((name) => /^\d+$/.test(name));
  if (pids.length > allowance.processes) return 'processes';

  const total = async (file: string, fields: RegExp) => {
    const texts = await Promise.all(pids.map((pid) => readFile(`${proc}/${pid}/${file}`, 'latin1').catch(() => '')));
    return [...texts.join('').matchAll(fields)].reduce((bytes, [, kilobytes]) => bytes + Number(kilobytes) * 1024, 0);
  };
  return (await total('status', /^(?:RssAnon|RssShmem|VmSwap):\s+(\d+)/gm)) > allowance.memoryBytes ? 'memory' : null;
}

export async function isDiskLow(folder: string, { spareDiskBytes }: Allowance): Promise<boolean> {
  const disk = await statfs(folder).catch(() => null);
  if (!disk) return false;
  // A file system that makes inodes as it needs them reports none.
  return disk.bavail * disk.bsize < spareDiskBytes || (disk.files > 0 && disk.ffree < SPARE_INODES);
}
