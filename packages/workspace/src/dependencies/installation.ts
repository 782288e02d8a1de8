import { readFileSync, existsSync } from 'node:fs';
import { mkdir, readFile, rename, utimes, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import type { WorkTree } from '../checkout/work-tree.ts';
import { exists, putInPlace } from '../disk/files.ts';
import { secretForms } from './online.ts';
import { readsSchema } from './reads.ts';
import type { Recipe } from './recipe.ts';
import { maskSchema, maskSecrets, refusePackedSecrets } from './secrets.ts';

const recordSchema = z.object({
  commit: z.string(),
  /** The slot in which it was made. */
  madeIn: z.string(),
  /** The outermost untracked paths that were left in the tree. */
  outputs: z.array(z.string()),
  reads: readsSchema,
  masks: z.array(maskSchema),
  /** Lock files as resolving a change left them, by path. */
  resolved: z.record(z.string(), z.string()),
});

/** What an install left in the tree (under `tree`) and in the home folder (under `home`). It never changes. */
export type Installation = z.infer<typeof recordSchema> & { folder: string };

const BOOT_ID = '/proc/sys/kernel/random/boot_id';
/** Installs are not flushed to disk, so one from before a power cut may hold empty files. */
export const THIS_BOOT = existsSync(BOOT_ID) ? readFileSync(BOOT_ID, 'utf8') : '';

export const installationsOf = ({ local }: Recipe): string => join(local.layout.dependencies, local.name);

export async function loadInstallation(folder: string): Promise<Installation | null> {
  try {
    const record = recordSchema.parse(JSON.parse(await readFile(join(folder, 'record.json'), 'utf8')));
    await utimes(folder, new Date(), new Date());
    return { ...record, folder };
  } catch {
    return null;
  }
}

/** Moves what an install made out of its builder, masks the secrets in it, and makes it available to all. */
export async function saveInstallation(
  recipe: Recipe,
  builder: WorkTree,
  { folder, reads, resolved }: Pick<Installation, 'folder' | 'reads' | 'resolved'>,
): Promise<Installation> {
  const draft = join(builder.slot.session, 'installation');
  await mkdir(join(draft, 'tree'), { recursive: true });
  const outputs: string[] = [];
  for (const path of await builder.untracked()) {
    if (basename(path) === '__pycache__' || !(await exists(join(builder.root, path)))) continue;
    await mkdir(dirname(join(draft, 'tree', path)), { recursive: true });
    await rename(join(builder.root, path), join(draft, 'tree', path));
    outputs.push(path);
  }
  await rename(builder.slot.folders.home, join(draft, 'home'));
  const forms = secretForms(recipe);
  const masks = await maskSecrets(draft, forms);
  await refusePackedSecrets(draft, forms);
  const record = { commit: builder.commit, madeIn: builder.slot.folder, outputs, reads, masks, resolved };
  await writeFile(join(draft, 'record.json'), JSON.stringify(record));

  if ((await exists(folder)) && !(await loadInstallation(folder))) await recipe.local.layout.discard(folder);
  await putInPlace(draft, folder);
  return (await loadInstallation(folder)) ?? { ...record, folder };
}
