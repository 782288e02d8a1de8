import { posix } from 'node:path';
import { fitted, tagged } from './markup.ts';

const MAP_LIMIT = 2_500;
const DEEPEST_FOLDER = 4;

/** Every file of a small repository; of a larger one, the top files and the folders, as deep as fits. */
export function repositoryMap(paths: string[]): string {
  const views = [
    () => everyFile(paths),
    ...Array.from({ length: DEEPEST_FOLDER }, (_, up) => () => folders(paths, DEEPEST_FOLDER - up)),
  ];
  let lines: string[] = [];
  for (const view of views) {
    lines = view();
    if (lines.join('\n').length <= MAP_LIMIT) break;
  }
  return tagged('repository-map', fitted(lines, MAP_LIMIT, 'Read a folder to list it.'));
}

function everyFile(paths: string[]): string[] {
  const names = new Map<string, string>();
  for (const path of paths) {
    const folder = posix.dirname(path);
    names.set(folder, `${names.get(folder) ?? ''} ${posix.basename(path)}`);
  }
  return [...names].map(([folder, listed]) => `${folder}/:${listed}`).sort();
}

function folders(paths: string[], depth: number): string[] {
  const counts = new Map<string, number>();
  for (const path of paths) {
    const folder = path.split('/').slice(0, -1).slice(0, depth).join('/');
    if (folder) counts.set(folder, (counts.get(folder) ?? 0) + 1);
  }
  const topFiles = paths.filter((path) => !path.includes('/'));
  return [...[...counts].map(([folder, count]) => `${folder}/ (${count} files)`).sort(), ...topFiles];
}
