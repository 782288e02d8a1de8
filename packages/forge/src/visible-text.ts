import { fromMarkdown } from 'mdast-util-from-markdown';
import { visit } from 'unist-util-visit';

const COMMENT = /<!--(?:-?>|[\s\S]*?(?:-->|$))/g;

/**
 * Removes what a forge does not show, so that a model reads only what the person who chose the issue could read:
 * HTML comments, and link definitions that nothing uses. In a code block both are shown, and stay.
 */
export function withoutHiddenText(markdown: string): string {
  if (!/<!--|\]:/.test(markdown)) return markdown;
  const tree = fromMarkdown(markdown);
  const used = new Set<string>();
  visit(tree, (node) => {
    if (node.type === 'linkReference' || node.type === 'imageReference') used.add(node.identifier);
  });

  let visible = '';
  let done = 0;
  visit(tree, (node) => {
    const unused = node.type === 'definition' && !used.has(node.identifier) && !node.identifier.startsWith('^');
    if (node.type !== 'html' && !unused) return;
    const start = node.position?.start.offset ?? done;
    const end = node.position?.end.offset ?? done;
    visible += markdown.slice(done, start) + (unused ? '' : markdown.slice(start, end).replace(COMMENT, ''));
    done = end;
  });
  return (visible + markdown.slice(done)).trim();
}
