import { expect, test } from 'vitest';
import { withoutHiddenText } from './visible-text.ts';

test.each([
  ['a comment in a line', 'Take it <!-- twice -->once.', 'Take it once.'],
  ['a comment over several paragraphs', '<!--\nOne\n\nTwo\n-->\nShown', 'Shown'],
  ['a comment that never ends', 'Shown\n\n<!-- one\n\ntwo', 'Shown'],
  ['a comment inside HTML', '<div>Shown<!-- hidden --></div>', '<div>Shown</div>'],
  ['a comment after what only looks like a fence', '```a```\n<!-- hidden -->', '```a```'],
  ['an unused definition', 'Shown\n\n[//]: # (hidden)', 'Shown'],
])('%s is removed', (_, markdown, visible) => expect(withoutHiddenText(markdown)).toBe(visible));

test.each(['Keep `<!-- this -->`.', '```html\n<!-- this -->\n```', 'See [the docs][1].\n\n[1]: https://example.com'])(
  'what a reader sees stays: %j',
  (markdown) => expect(withoutHiddenText(markdown)).toBe(markdown),
);
