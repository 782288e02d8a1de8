const PAGE_CHARACTERS = 40_000;

export const linesOf = (text: string): string[] => (text === '' ? [] : text.split(/(?<=\n)/));

export interface Page {
  text: string;
  /** The lines shown whole, from 1. None when `last` is below `first`. */
  first: number;
  last: number;
}

/** As many whole lines as fit, from line `offset`. A page that is not the whole text says how to get the rest. */
export function pageOf(lines: string[], offset = 1, limit = Infinity): Page {
  const first = Math.max(1, offset);
  const total = lines.length;
  if (first > total) return { text: total === 0 ? '[Empty.]' : `[There are only ${total} lines.]`, first, last: 0 };

  let text = '';
  let last = first - 1;
  for (const line of lines.slice(first - 1, first - 1 + limit)) {
    if (text.length + line.length > PAGE_CHARACTERS) break;
    text += line;
    last++;
  }
  if (last < first) {
    const head = lines[last]?.slice(0, PAGE_CHARACTERS);
    return {
      text: `${head}\n[Line ${first} of ${total} is cut: use \`run\` for the rest of it. Go on with offset ${first + 1}.]`,
      first,
      last,
    };
  }
  if (first === 1 && last === total) return { text: text.trim() ? text : '[Only whitespace.]', first, last };
  const rest = last < total ? ` Go on with offset ${last + 1}.` : '';
  return { text: `${text.replace(/\n?$/, '\n')}[Lines ${first}-${last} of ${total}.${rest}]`, first, last };
}
