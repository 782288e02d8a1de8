import type { LabFile } from '@capstan/lab/files/json-lines';
import { FILE_BYTES } from '@capstan/lab/files/limits';
import { readBytes } from '../client/files.ts';

/** In place of a path, this names the official release. */
export const OFFICIAL = 'mbpp+';

export const readLabFile = async (path: string): Promise<LabFile> => ({
  name: path,
  bytes: await readBytes(path, FILE_BYTES),
});
