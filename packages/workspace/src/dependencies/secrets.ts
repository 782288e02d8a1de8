import { open, readFile, writeFile } from 'node:fs/promises';
import { basename, join, relative } from 'node:path';
import { z } from 'zod';
import { filesHolding, readInside } from '../disk/files.ts';
import { runProgram } from '../program.ts';
import { SetupError } from '../setup-error.ts';
import { archiveHolding } from './archives.ts';

export const maskSchema = z.object({ path: z.string(), offset: z.number(), form: z.number() });
export type Mask = z.infer<typeof maskSchema>;

/** Overwrites each secret in place, so that files keep their length and stay usable. */
export async function maskSecrets(folder: string, forms: string[]): Promise<Mask[]> {
  if (forms.length === 0) return [];
  await runProgram('chmod', ['-R', 'u+rwX', folder]);
  const masks: Mask[] = [];
  for (const file of await filesHolding(forms, [folder])) {
    const content = await readFile(file);
    for (const [form, text] of forms.entries()) {
      for (let offset = content.indexOf(text); offset >= 0; offset = content.indexOf(text, offset + 1)) {
        content.fill('*', offset, offset + Buffer.byteLength(text));
        masks.push({ path: relative(folder, file), offset, form });
      }
    }
    await writeFile(file, content);
  }
  return masks;
}

/** A secret in a compressed file cannot be overwritten in place. */
export async function refusePackedSecrets(folder: string, forms: string[]): Promise<void> {
  const file = forms.length > 0 && (await archiveHolding(forms, folder));
  if (!file) return;
  throw new SetupError(
    `The set-up packs a secret into ${basename(file)}, where a model could read it: keep the secret out of that file, or delete the file at the end of \`setup\`.`,
    relative(folder, file)
      .replace(/^tree\//, '')
      .replace(/^home\//, '~/'),
  );
}

/** For a private copy in which packages are to be added: a login that the set-up wrote down has to work again. */
export async function unmaskSecrets(root: string, masks: Mask[], forms: string[]): Promise<void> {
  for (const { path, offset, form } of masks) {
    if ((await readInside(root, path))?.[offset] !== '*'.charCodeAt(0)) continue;
    const file = await open(join(root, path), 'r+');
    await file.write(forms[form] ?? '', offset).finally(() => file.close());
  }
}
