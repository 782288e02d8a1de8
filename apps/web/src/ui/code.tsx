import { Check, Copy } from 'lucide-react';
import { useState } from 'react';
import { Button } from './button';
import { Input } from './field';

export function Code({ children }: { children: string }) {
  return <code className="rounded-sm bg-selected px-1 py-px font-mono text-xs text-ink wrap-anywhere">{children}</code>;
}

/** Text exactly as it was, such as a prompt or a command's output. */
export function Output({ children }: { children: string }) {
  return (
    <pre
      tabIndex={0}
      className="max-h-96 overflow-auto rounded-md border bg-subtle p-2.5 font-mono text-xs leading-5 whitespace-pre-wrap wrap-anywhere"
    >
      {children}
    </pre>
  );
}

/** Something to take elsewhere, such as a token or a link. */
export function Copyable({ label, text }: { label: string; text: string }) {
  const [copied, setCopied] = useState(false);
  return (
    <div className="flex items-center gap-2">
      <Input
        readOnly
        aria-label={label}
        value={text}
        className="flex-1 font-mono text-xs"
        onFocus={({ target }) => target.select()}
      />
      {/* Browsers offer the clipboard only to https and loopback pages. */}
      {isSecureContext && (
        <Button onClick={() => void navigator.clipboard.writeText(text).then(() => setCopied(true))}>
          {copied ? <Check /> : <Copy />}
          {copied ? 'Copied' : 'Copy'}
        </Button>
      )}
    </div>
  );
}
