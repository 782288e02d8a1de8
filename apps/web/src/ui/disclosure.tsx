import { ChevronRight } from 'lucide-react';
import { useState, type ReactNode } from 'react';

/** Its content is rendered only once open, so a page can hold many large ones. */
export function Disclosure(props: { summary: ReactNode; startOpen?: boolean; children: ReactNode }) {
  const [open, setOpen] = useState(props.startOpen ?? false);
  return (
    <div className="min-w-0">
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className="flex min-h-7 w-full items-center gap-1.5 rounded-md px-1 text-left hover:bg-subtle"
      >
        <ChevronRight className={open ? 'rotate-90 text-muted' : 'text-muted'} />
        {props.summary}
      </button>
      {open && <div className="flex flex-col gap-2 py-1.5 pl-6">{props.children}</div>}
    </div>
  );
}
