import { lstat, mkdir, readFile, realpath, writeFile } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { z } from 'zod';
import type { Redact } from '../turn/scrub.ts';
import { refused, type ToolContext, type ToolResult } from './tool.ts';

const LARGEST_FILE_BYTES = 10 * 2 ** 20;

/** Where commands see the checkout, and so how paths in their output begin. */
const SANDBOX_ROOT = /^\/sandbox\/checkout(\/|$)/;

export const pathInput = z
  .string()
  .max(1000)
  .refine((path) => !path.includes('\0'), 'A path cannot hold a NUL');

/** A place inside the checkout. `real` has no symlink in it. */
export interface Place {
  root: string;
  real: string;
  kind: 'file' | 'folder' | 'absent' | 'special';
  size: number;
}

/**
 * The only way from a model's path to the disk. Calls run one at a time and a command's processes end with it,
 * so nothing can move a link between this check and `act`.
 */
export async function atPath(
  written: string,
  { workbench }: ToolContext,
  act: (place: Place) => Promise<ToolResult>,
): Promise<ToolResult> {
  const path = written.replace(SANDBOX_ROOT, './');
  if (isAbsolute(path)) return refused(`${path} is absolute. Give a path relative to the repository's root.`);
  const root = await realpath(await workbench.root());
  const outside = refused(`${path} is outside the repository, or is a link that leads outside it or nowhere.`);
  const inside = (place: string) => place === root || place.startsWith(root + sep);
  try {
    if (!inside(resolve(root, path))) return outside;
    const real = await followLinks(resolve(root, path));
    if (!real || !inside(real)) return outside;
    if (relative(root, real).toLowerCase().split(sep).includes('.git'))
      return refused("Git's own files are off limits.");
    const stats = await lstat(real).catch(() => null);
    const kind = !stats ? 'absent' : stats.isFile() ? 'file' : stats.isDirectory() ? 'folder' : 'special';
    if (kind === 'special') return refused(`${path} is not a regular file.`);
    return await act({ root, real, kind, size: stats?.size ?? 0 });
  } catch (error) {
    // The system's own message would show the host's path.
    if (error instanceof Error && 'syscall' in error && 'code' in error)
      return refused(`${path}: ${String(error.code)}`);
    throw error;
  }
}

/** Null when a link on the way dangles or loops. The end of the path need not exist. */
async function followLinks(path: string): Promise<string | null> {
  if (await lstat(path).catch(() => null)) return realpath(path).catch(() => null);
  const parent = await followLinks(dirname(path));
  return parent && join(parent, basename(path));
}

export async function readBytes(path: string, { real, kind, size }: Place): Promise<Buffer | ToolResult> {
  if (kind === 'absent')
    return refused(`${path} does not exist. Installed dependencies can be seen only through \`run\`.`);
  if (kind === 'folder') return refused(`${path} is a folder.`);
  if (size > LARGEST_FILE_BYTES)
    return refused(`${path} has ${size} bytes, too many for this tool. Use \`search\` or \`run\`.`);
  return readFile(real);
}

export async function writeBytes({ real }: Place, bytes: Buffer): Promise<void> {
  await mkdir(dirname(real), { recursive: true });
  await writeFile(real, bytes);
}

export const MASKED =
  'Your text includes a part of the file that was shown to you with a secret masked; the file holds the real value. Nothing was changed. Use `edit` on the text around the masked part.';

/** Whether `text` repeats a mask from the file, which would then stand in place of the real value. */
export function repeatsMask(text: string, original: string, redact: Redact): boolean {
  const masked = redact(original);
  if (masked === original) return false;
  // The mask is whatever redaction added: a bracketed word that the file lacks or, failing that, a line.
  const added = (piece: RegExp) => {
    const real = new Set(original.match(piece));
    return (masked.match(piece) ?? []).filter((found) => !real.has(found));
  };
  const masks = [...added(/\[\w+\]/g), ...added(/\S.*/g)];
  return masks.some((mask) => text.includes(mask));
}
