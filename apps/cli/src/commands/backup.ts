import { existsSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { describeDatabase, dumpDatabase } from '@capstan/store/backup';
import type { Command } from 'commander';
import { print } from '../output.ts';
import { withDatabase } from '../stack/database.ts';
import { clusterFolder, givenDatabaseUrl, keyFile, openHome } from '../stack/home.ts';

export function register(program: Command): void {
  program
    .command('backup')
    .description('write the database to one file; Capstan may be running')
    .argument('[file]', 'by default capstan-TIME.dump in this folder')
    .action(async (given: string | undefined, _options: unknown, command: Command) => {
      const home = openHome();
      const file = resolve(given ?? `capstan-${new Date().toISOString().slice(0, 19).replaceAll(':', '')}Z.dump`);
      if (existsSync(file)) throw new Error(`${file} already exists. Give the name of a new file.`);
      if (!existsSync(dirname(file))) throw new Error(`There is no folder ${dirname(file)}. Make it first.`);

      const nothing = new Error(`There is nothing to back up for ${home}. Check CAPSTAN_HOME and DATABASE_URL.`);
      if (!givenDatabaseUrl() && !existsSync(clusterFolder(home))) throw nothing;
      await withDatabase(home, async ({ url }) => {
        if ((await describeDatabase(url)).holds !== 'capstan') throw nothing;
        await writeBackup(url, file);
      });

      const key = process.env.CAPSTAN_KEY ? 'CAPSTAN_KEY' : keyFile(home);
      print(
        command,
        { file, bytes: statSync(file).size },
        () => `Wrote ${file}\nIts secrets open only with ${key}, which is not in it. Keep a copy of that elsewhere.`,
      );
    });
}

/** The file appears only once it is whole, and only its owner can read it. */
async function writeBackup(databaseUrl: string, file: string): Promise<void> {
  const draft = `${file}.${process.pid}.partial`;
  writeFileSync(draft, '', { mode: 0o600, flag: 'wx' });
  try {
    await dumpDatabase(databaseUrl, draft);
    renameSync(draft, file);
  } finally {
    rmSync(draft, { force: true });
  }
}
