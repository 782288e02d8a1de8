import { memo, type ReactNode } from 'react';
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

/** Untrusted text. Raw HTML in it is shown as it was written. */
export const Markdown = memo(function Markdown({ children }: { children: string }) {
  return (
    <div className="markdown">
      <ReactMarkdown remarkPlugins={[remarkGfm]} components={COMPONENTS}>
        {children}
      </ReactMarkdown>
    </div>
  );
});
