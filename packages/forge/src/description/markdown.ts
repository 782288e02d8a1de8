import { clip, oneLine } from '../text.ts';

const ZERO_WIDTH_SPACE = '\u200b';

/** The place just after `@`, and before the number in `#1`, `!1`, `GH-1` or an issue's address. */
const INSIDE_A_REFERENCE = /(?<=@)(?=\S)|(?<=[#!]|GH-|\/(?:issues|pulls?)\/)(?=\d)/gi;

/**
 * Breaks mentions and issue references with an invisible character. Code spans would not do: a title or a
 * description can end up in a commit message, where a forge acts on "fixes #1" whatever surrounds it.
 */
export const defuse = (text: string): string => text.replace(INSIDE_A_REFERENCE, ZERO_WIDTH_SPACE);

/** Someone else's words. Lists, emphasis and code spans still show; HTML, images, headings and fences do not. */
export function prose(text: string): string {
  return defuse(text)
    .split(/((?<!`)`[^`\n]+`(?!`))/)
    .map((part, i) => (i % 2 ? part : part.replace(/[\\`<[]|&(?=#?\w+;)|~(?=~~)|(?<=^ {0,3})[#=]/gm, '\\$&')))
    .join('');
}

export const phrase = (text: string, limit = 500): string => prose(clip(oneLine(text), limit));

export const code = (text: string): string => `\`${defuse(clip(oneLine(text), 300)).replaceAll('`', "'")}\``;

/** As many items as fit in `limit` characters, then a count of the rest. */
export function bullets(items: string[], limit: number, indent = ''): string {
  let length = 0;
  const lines = items.map((item) => `${indent}- ${item}`).filter((line) => (length += line.length + 1) <= limit);
  const left = items.length - lines.length;
  return [...lines, ...(left > 0 ? [`${indent}- and ${left} more`] : [])].join('\n');
}

export const dollars = (usd: number): string => (usd > 0 && usd < 0.005 ? 'under $0.01' : `$${usd.toFixed(2)}`);
