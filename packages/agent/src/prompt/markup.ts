import { createHash } from 'node:crypto';

type Attributes = Record<string, string | number | undefined>;

/**
 * Wraps untrusted text in a tag that it cannot close. The text itself is never altered, since a model must be able
 * to copy from it; if it names the closing tag, the tag gains a suffix that the text cannot contain.
 */
export function tagged(name: string, body: string, attributes: Attributes = {}): string {
  const namesTag = new RegExp(`<\\s{0,9}/\\s{0,9}${name}`, 'i').test(body);
  const tag = namesTag ? `${name}-${createHash('sha256').update(body).digest('hex').slice(0, 16)}` : name;
  const listed = Object.entries(attributes).map(([key, value]) =>
    value === undefined ? '' : ` ${key}=${JSON.stringify(String(value)).replaceAll('<', '\\u003c')}`,
  );
  return `<${tag}${listed.join('')}>\n${body}${body === '' || body.endsWith('\n') ? '' : '\n'}</${tag}>`;
}

/** Cuts at the end of a line where it can, and marks the cut. `rest` says how to get what is left out. */
export function clipped(text: string, limit: number, rest: string | ((nextLine: number) => string)): string {
  if (text.length <= limit) return text;
  const head = text.slice(0, text.lastIndexOf('\n', limit) + 1 || limit);
  const advice = typeof rest === 'string' ? rest : rest(head.split('\n').length);
  return `${head.trimEnd()}\n[Cut: ${text.length - head.length} more characters. ${advice}]`;
}

/** As many items as fit, in order, and then a count of the others. */
export function fitted(items: string[], limit: number, rest: string): string {
  let room = limit;
  const kept = items.filter((item) => (room -= item.length + 1) >= 0);
  const omitted = items.length - kept.length;
  return [...kept, ...(omitted > 0 ? [`[Cut: ${omitted} more. ${rest}]`] : [])].join('\n');
}
