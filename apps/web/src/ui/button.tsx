import clsx from 'clsx';
import { LoaderCircle } from 'lucide-react';
import type { ComponentProps } from 'react';
import { Link } from './link';

const VARIANTS = {
  primary: 'bg-accent text-on-accent hover:bg-accent/90',
  secondary: 'border border-line-strong bg-raised text-ink shadow-xs hover:bg-selected',
  ghost: 'text-muted hover:bg-selected hover:text-ink',
  danger: 'border border-line-strong bg-raised text-bad shadow-xs hover:bg-bad-soft',
};

interface Look {
  variant?: keyof typeof VARIANTS;
}

export const buttonClass = (variant: Look['variant'] = 'secondary') =>
  clsx(
    'inline-flex h-7 shrink-0 items-center justify-center gap-1.5 rounded-md px-2.5 font-medium whitespace-nowrap',
    'outline-offset-1 disabled:pointer-events-none disabled:opacity-50 max-md:h-9',
    VARIANTS[variant],
  );

export function Button({
  variant,
  busy = false,
  disabled,
  className,
  children,
  ...rest
}: Look & { busy?: boolean } & ComponentProps<'button'>) {
  return (
    <button type="button" disabled={disabled || busy} className={clsx(buttonClass(variant), className)} {...rest}>
      {busy && <LoaderCircle className="animate-spin" />}
      {children}
    </button>
  );
}

export function ButtonLink({ variant, className, ...rest }: Look & ComponentProps<typeof Link>) {
  return <Link className={clsx(buttonClass(variant), className)} {...rest} />;
}

/** A button that shows only an icon, and so needs a label. */
export function IconButton({ label, className, ...rest }: { label: string } & ComponentProps<typeof Button>) {
  return (
    <Button
      variant="ghost"
      aria-label={label}
      title={label}
      className={clsx('aspect-square px-0!', className)}
      {...rest}
    />
  );
}

/** The key that does the same as the control it sits in. */
export function Key({ children }: { children: string }) {
  return (
    <kbd
      aria-hidden
      className="inline-flex h-4 min-w-4 shrink-0 items-center justify-center rounded-sm border border-current/25 px-1 font-sans text-[10px] leading-none font-medium max-md:hidden"
    >
      {children}
    </kbd>
  );
}
