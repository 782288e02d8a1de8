import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The clone or the installed package: the nearest folder above this code, bundled or not, with the migrations. */
export function packageRoot(): string {
  let folder = dirname(fileURLToPath(import.meta.url));
  while (!existsSync(join(folder, 'prisma', 'migrations'))) {
    if (dirname(folder) === folder) throw new Error('prisma/migrations is missing. Install Capstan again.');
    folder = dirname(folder);
  }
  return folder;
}
