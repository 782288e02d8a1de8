// npm run migration -- NAME       writes what has changed in prisma/schema since the last commit
// npm run migration -- --squash   replaces the generated migrations with one; only for those not yet released
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { diffSchemas } from './schema-diff.mjs';

const SCHEMA = 'prisma/schema';
const MIGRATIONS = 'prisma/migrations';
const git = (...args) => execFileSync('git', args, { encoding: 'utf8' });
const lines = (text) => text.split('\n').filter(Boolean);
/** Folders that end in `_sql` hold what Prisma cannot express, and are never replaced. */
const isGenerated = (folder) => /^\d+_/.test(folder) && !folder.endsWith('_sql');

function fail(message) {
  console.error(message);
  process.exit(1);
}

const name = process.argv[2] ?? '';
const squash = name === '--squash';
if (!squash && !/^\w[\w-]*$/.test(name)) fail('Name the migration, as in: npm run migration -- add_labels');

const committedFolders = lines(git('ls-tree', '--name-only', 'HEAD', `${MIGRATIONS}/`));
const replaced = readdirSync(MIGRATIONS)
  .filter(isGenerated)
  .map((folder) => join(MIGRATIONS, folder))
  .filter((folder) => squash || !committedFolders.includes(folder));
const other = replaced.find((folder) => !squash && !folder.endsWith(`_${name}`));
if (other) fail(`${other} is not committed, and its changes would be made twice. Commit or delete it first.`);

const committed = lines(git('ls-tree', '--name-only', 'HEAD', `${SCHEMA}/`)).map((path) => ({
  path,
  content: git('show', `HEAD:${path}`),
}));
const working = readdirSync(SCHEMA).map((file) => ({
  path: join(SCHEMA, file),
  content: readFileSync(join(SCHEMA, file), 'utf8'),
}));

const sql = await diffSchemas(squash ? [] : committed, working);
if (sql === null) fail(`${SCHEMA} describes the same tables as at the last commit. Run this before you commit.`);

const stamp = new Date().toISOString().replace(/\D/g, '').slice(0, 14);
const folder = join(MIGRATIONS, squash ? '00000000000000_tables' : `${stamp}_${name}`);
for (const old of replaced) rmSync(old, { recursive: true });
mkdirSync(folder);
writeFileSync(join(folder, 'migration.sql'), sql);
console.log(`Wrote ${folder}/migration.sql`);
if (squash) console.log('The sample of this version names the old migrations. Run `npm run release-sample`.');
