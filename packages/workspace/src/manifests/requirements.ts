import { found } from './found.ts';

/** A name with optional extras, versions and markers: no URL, path, option or variable. */
export const PLAIN_REQUIREMENT =
  /^[A-Za-z\d](?![^;]*\.(?:zip|whl|tar|tgz|gz|bz2|xz)\b)[\w.\-[\], ()<>=!~*+]*(;[\w.\-, ()<>=!~*'"]*)?$/;
/** A line that only takes in another requirements file. */
export const INCLUDE = /^-[rc] *[\w./-]+$/;

/** The lines of a requirements file, or the same from setup.py or setup.cfg as far as they are written out. */
export function requirementsIn(path: string, text: string): string[] {
  if (path.endsWith('setup.py')) {
    const lists = found(
      text.replaceAll(/(^|\s)#.*/gm, ''),
      /require\w*\s*=\s*(\[[^]*?\]|\{[^]*?\})\s*(?:[,)+\n]|$)/g,
    ).join('\n');
    // A string before a colon is the name of an extra.
    const strings = [...lists.matchAll(/(?:'([^'\n]*)'|"([^"\n]*)")(\s*:)?/g)];
    return strings.flatMap(([, single, double, colon]) => (colon ? [] : (single ?? double ?? [])));
  }
  const lists = path.endsWith('setup.cfg')
    ? found(text, /^(?!python_)\w+_requires? *=(.*(?:\r?\n[ \t].*)*)/gm)
    : [text];
  return lists
    .flatMap((list) => list.replaceAll(/\\\r?\n/g, ' ').split('\n'))
    .map((line) => line.replaceAll(/(^|\s)(#.*|--hash[= ]\S+)/g, '').trim())
    .filter(Boolean);
}
