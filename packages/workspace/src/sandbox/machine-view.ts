import { existsSync, lstatSync, readdirSync, readlinkSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { isInside } from '../disk/files.ts';
import { isPersonal, showPrograms } from './personal-folder.ts';
import { SYSTEM_FOLDERS, type Toolchains } from './toolchains.ts';

/** An allow-list, since a worker that runs as root owns every secret in /etc. */
const ETC_ENTRIES =
  /^(ld\.so\.cache|localtime|timezone|os-release|debian_version|mime\.types|protocols|services|fonts|ca-certificates|crypto-policies|chromium.*|java.*|python3.*|perl|php)$/;
const ETC_PATHS = 'ssl/certs ssl/cert.pem ssl/openssl.cnf pki/tls/certs pki/ca-trust maven/m2.conf maven/logging'.split(
  ' ',
);
const CONFIGURATION_UNDER_USR = ['/usr/etc', '/usr/local/etc', '/usr/local/var', '/usr/src'];

/** Bubblewrap's arguments for the part of the machine that every command sees. All of it is read-only. */
export function machineView(toolchains: Toolchains, hidden: string[]): string[] {
  const system = SYSTEM_FOLDERS.filter((folder) => existsSync(folder));
  const etc = [...readdirSync('/etc').filter((name) => ETC_ENTRIES.test(name)), ...ETC_PATHS].map(
    (name) => `/etc/${name}`,
  );
  const secret = hidden.filter((folder) => existsSync(folder)).map((folder) => realpathSync(folder));
  const tools = toolchains.paths.filter((path) => !secret.some((folder) => isInside(realpathSync(path), folder)));
  const covered = [...CONFIGURATION_UNDER_USR, homedir(), ...secret].filter(
    (folder) =>
      existsSync(folder) && [...system, ...tools].some((shown) => folder !== shown && isInside(folder, shown)),
  );
  const outermost = covered.filter((folder) => !covered.some((other) => other !== folder && isInside(folder, other)));
  const onPath = toolchains.env.PATH.split(':');
  const showTool = (path: string) => (onPath.includes(path) && isPersonal(path) ? showPrograms(path) : show(path));
  const toolsUnderCover = onPath.filter(
    (folder) => outermost.some((cover) => isInside(folder, cover)) && !secret.some((cover) => isInside(folder, cover)),
  );

  return [
    ...system.flatMap((folder) =>
      lstatSync(folder).isSymbolicLink() ? ['--symlink', readlinkSync(folder), folder] : show(folder),
    ),
    ...etc.filter((path) => existsSync(path)).flatMap(show),
    ...tools.flatMap(showTool),
    ...outermost.flatMap((folder) => ['--tmpfs', folder]),
    ...toolsUnderCover.flatMap(showTool),
    ...outermost.flatMap((folder) => ['--remount-ro', folder]),
  ];
}

export const show = (path: string): string[] => ['--ro-bind-try', path, path];
