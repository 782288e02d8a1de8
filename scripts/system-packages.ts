// Sees that the programs for `start` or for `test` are installed: root installs them, and anyone else is asked.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline/promises';
import { foldersHolding } from '@capstan/store/cluster/programs';

const INSTALLERS = {
  'apt-get': (packages: string) => ['apt-get update -qq', `apt-get install -y -qq --no-install-recommends ${packages}`],
  dnf: (packages: string) => [`dnf install -y ${packages}`],
  pacman: (packages: string) => [`pacman -S --needed --noconfirm ${packages}`],
  brew: (packages: string) => [`brew install ${packages}`],
};
type Installer = keyof typeof INSTALLERS;

interface Need {
  name: string;
  met: boolean;
  /** Without it, Capstan still starts. */
  optional?: boolean;
  /** Where the package's name is not `name`. */
  packages?: Partial<Record<Installer, string>>;
}

const onPath = (program: string) =>
  (process.env.PATH ?? '').split(delimiter).some((folder) => existsSync(join(folder, program)));

const testing = process.argv[2] === 'test';
const needs: Need[] = [
  { name: 'git', met: onPath('git') },
  {
    name: 'postgresql',
    met: foldersHolding('initdb').length > 0 || (!testing && Boolean(process.env.DATABASE_URL)),
    packages: { dnf: 'postgresql-server', brew: 'postgresql@17' },
  },
  { name: 'bubblewrap', met: process.platform !== 'linux' || onPath('bwrap'), optional: !testing },
  { name: 'chromium', met: !testing || ['chromium', 'chromium-browser', 'google-chrome'].some(onPath) },
];

async function agreesTo(command: string): Promise<boolean> {
  if (!process.stdin.isTTY) return false;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question(`  ${command}\nRun this now? [Y/n] `).catch(() => 'no');
  terminal.close();
  return /^(y(es)?)?$/i.test(answer.trim());
}

/** Whether they are installed now. */
async function install(missing: Need[]): Promise<boolean> {
  const names = missing.map(({ name }) => name).join(', ');
  const installer = (['apt-get', 'dnf', 'pacman', 'brew'] as const).find(onPath);
  if (!installer) {
    console.error(`Capstan needs ${names}. Install with your system's package manager, and run this again.`);
    return false;
  }

  const root = process.getuid?.() === 0;
  const command = INSTALLERS[installer](missing.map((need) => need.packages?.[installer] ?? need.name).join(' '))
    .map((step) => (root || installer === 'brew' ? step : `sudo ${step}`))
    .join(' && ');
  console.error(root ? `Capstan needs ${names}. Installing, as root: ${command}` : `Capstan needs ${names}.`);

  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  const agreed = root || (await agreesTo(command));
  if (agreed && spawnSync('/bin/sh', ['-c', command], { env, stdio: ['inherit', 2, 2] }).status === 0) return true;
  console.error(`${agreed ? 'That failed. ' : ''}Run this, and then try again:\n  ${command}`);
  return false;
}

const missing = needs.filter((need) => !need.met);
if (missing.length > 0 && !(await install(missing)) && missing.some((need) => !need.optional)) process.exitCode = 1;
