import { spawnSync } from 'node:child_process';
import { statfsSync } from 'node:fs';
import { probeSandbox } from '@capstan/workspace/sandbox/probe';
import { failed, passed, warned, type Check } from './check.ts';

const OLDEST_GIT = '2.38';
const GIGABYTE = 2 ** 30;

export function gitCheck(): Check {
  const { stdout } = spawnSync('git', ['--version'], { encoding: 'utf8', env: { PATH: process.env.PATH } });
  const [version] = /\d+\.\d+(\.\d+)?/.exec(stdout ?? '') ?? [];
  const remedy = `Install git ${OLDEST_GIT} or later, as with \`sudo apt-get install git\`.`;
  if (!version) return failed('git', 'Git is not installed.', remedy);
  const tooOld = version.localeCompare(OLDEST_GIT, 'en', { numeric: true }) < 0;
  return tooOld ? failed('git', `Git ${version} is too old.`, remedy) : passed('git', `Git ${version}.`);
}

export async function sandboxCheck(): Promise<Check> {
  if (process.env.CAPSTAN_SANDBOX === 'none') {
    const remedy = 'Unset CAPSTAN_SANDBOX, unless this is a throwaway container.';
    return warned('sandbox', "The sandbox is off, so a model's commands can do whatever you can.", remedy);
  }
  const probe = await probeSandbox();
  if (probe.ok) return passed('sandbox', 'Bubblewrap starts a sandbox.');
  return failed('sandbox', `${probe.problem}.`, `For real work, ${probe.remedy}.`);
}

export function diskCheck(home: string): Check {
  const { bavail, bsize } = statfsSync(home);
  const freeGigabytes = (bavail * bsize) / GIGABYTE;
  const detail = `${freeGigabytes.toFixed(1)} GB free for ${home}.`;
  if (freeGigabytes >= 2) return passed('disk', detail);
  return (freeGigabytes < 0.1 ? failed : warned)('disk', detail, 'Free some space, or move CAPSTAN_HOME.');
}
