import type { ComponentProps, ReactNode } from 'react';
import { useRef } from 'react';
import { useKeys } from '@/hooks/use-keys';
import { Key } from '@/ui/button';

type Props = { shortcut: string | null; aside?: ReactNode } & ComponentProps<'input'>;

/** One of a few options, which its key picks just as a click would. */
export function Choice({ shortcut, aside, children, ...rest }: Props) {
  const radio = useRef<HTMLInputElement>(null);
  function pick() {
    radio.current?.focus();
    radio.current?.click();
  }
  useKeys(shortcut ? { [shortcut]: pick } : {});
  return (
    <label className="flex cursor-pointer items-start gap-2.5 rounded-md border bg-surface px-2.5 py-1.5 outline-accent hover:border-line-strong has-checked:border-accent has-checked:bg-accent-soft has-focus-visible:outline-1 max-md:py-2.5">
      <input
        ref={radio}
        type="radio"
        aria-keyshortcuts={shortcut ?? undefined}
        className="mt-0.75 size-3.5 shrink-0 accent-accent outline-none"
        {...rest}
      />
      <span className="flex min-w-0 flex-1 flex-wrap justify-between gap-x-3">
        <span className="min-w-0 wrap-anywhere">{children}</span>
        {aside && <span className="text-muted tabular-nums">{aside}</span>}
      </span>
      <span className="mt-0.5 flex w-4 text-muted max-md:hidden">{shortcut && <Key>{shortcut}</Key>}</span>
    </label>
  );
}
