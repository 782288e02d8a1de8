import { open, readFile, writeFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { z } from 'zod';
import { filesHolding, readInside } from '../disk/files.ts';
import { runProgram } from '../program.ts';

/** Anything shorter occurs by chance in ordinary packages, which masking would break. */
const SHORTEST = 6;
const SHORTEST_LINE = 20;

export const maskSchema = z.object({ path: z.string(), offset: z.number(), form: z.number() });
export type Mask = z.infer<typeof maskSchema>;

/** The ways in which tools write a secret down: plain, in a URL, in JSON, and inside a Basic login. Longest first. */
export function formsOf(secrets: string[]): string[] {
  const forms = secrets
    .map((secret) => secret.trim())
    .filter((secret) => secret.length >= SHORTEST)
    .flatMap((secret) => {
      const lines = secret.split(/\r?\n/);
      const plain =
        lines.length > 1 ? lines.filter((line) => line.length >= SHORTEST_LINE && !line.startsWith('-----')) : lines;
      return [...plain, encodeURIComponent(secret), JSON.stringify(secret).slice(1, -1), ...base64Cores(secret)];
    });
  return [...new Set(forms)].filter((form) => form.length >= SHORTEST).toSorted((a, b) => b.length - a.length);
}

/** The characters that do not depend on what comes before or after, at each of base64's three alignments. */
function base64Cores(secret: string): string[] {
  const bytes = Buffer.from(secret);
  return [0, 1, 2].map((skipped) => {
    const whole = Math.floor((bytes.length - skipped) / 3) * 3;
    return bytes.toString('base64', skipped, skipped + whole);
  });
}

export const redact = (text: string, forms: string[]): string =>
  forms.reduce((rest, form) => rest.replaceAll(form, '[secret]'), text);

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

/** For a private copy in which packages are to be added: a login that the set-up wrote down has to work again. */
export async function unmaskSecrets(root: string, masks: Mask[], forms: string[]): Promise<void> {
  for (const { path, offset, form } of masks) {
    if ((await readInside(root, path))?.[offset] !== '*'.charCodeAt(0)) continue;
    const file = await open(join(root, path), 'r+');
    await file.write(forms[form] ?? '', offset).finally(() => file.close());
  }
}
