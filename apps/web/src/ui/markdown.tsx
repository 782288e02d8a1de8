import { PureComponent, type ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';

/** A link to an address that came from a ticket, a model or a forge. Any but a web or mail address stays text. */
export function OutsideLink({ href, children }: { href: unknown; children: ReactNode }) {
  if (typeof href !== 'string' || !/^(https?:\/\/|mailto:)/i.test(href)) return children;
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer" className="link">
      {children}
    </a>
  );
}

const COMPONENTS: Components = {
  a: ({ href, children }) => <OutsideLink href={href}>{children}</OutsideLink>,
  // Loading an image would tell its host who is reading, and whatever the address carries.
  img: ({ src, alt }) => <OutsideLink href={src}>[image{alt && `: ${alt}`}]</OutsideLink>,
  input: ({ checked }) => (checked ? '☑' : '☐'),
  // The page has its own first and second headings.
  h1: 'h3',
  h2: 'h4',
  h3: 'h5',
};

const LONGEST_BLOCK = 8000;
const DEEPLY_NESTED = /^[ \t]*(?:(?:>|[-+*][ \t]|\d{1,9}[.)][ \t])[ \t]*){30}/m;

/** Parsing takes quadratic time in the depth of nesting and the length of a block, and could freeze the page. */
const isTooDear = (text: string) =>
  DEEPLY_NESTED.test(text) || text.split(/\n[ \t\r]*\n/).some((block) => block.length > LONGEST_BLOCK);

/** Untrusted text. Raw HTML in it is shown as it was written, and so is a text that cannot be parsed. */
export class Markdown extends PureComponent<{ children: string }, { failed: boolean }> {
  override state = { failed: false };

  static getDerivedStateFromError = () => ({ failed: true });

  override render() {
    const text = this.props.children;
    if (this.state.failed || isTooDear(text)) return <p className="whitespace-pre-wrap wrap-anywhere">{text}</p>;
    return (
      <div className="markdown">
        <ReactMarkdown remarkPlugins={[remarkGfm]} components={COMPONENTS}>
          {text}
        </ReactMarkdown>
      </div>
    );
  }
}
