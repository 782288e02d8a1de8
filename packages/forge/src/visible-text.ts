import { fromMarkdown } from 'mdast-util-from-markdown';
import { visit } from 'unist-util-visit';

const COMMENT = /<!--(?:-?>|[\s\S]*?(?:-->|$))/g;
const FENCE_OR_COMMENT_LINE = /^ {0,3}(`{3,}|~{3,})[^]*?(?:^ {0,3}\1|(?![^]))|^<!--(?:-?>|[^]*?(?:-->|(?![^])))/gm;

/**
 * Removes what a forge does not show, so that a model reads only what the person who chose the issue could read:
 * HTML comments, and link definitions that nothing uses. In a code block both are shown, and stay.
 */
export function withoutHiddenText(written: string): string {
  const markdown = written.replace(/\r\n?/g, '\n');
  // Parsing takes over a millisecond, and an import may have thousands of issues with a template's comments in each.
  const plain = markdown.replace(FENCE_OR_COMMENT_LINE, (all, fence: string | undefined) => (fence ? all : ''));
  if (!/<!--|\]:/.test(plain)) return plain.trim();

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
