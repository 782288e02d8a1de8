import clsx from 'clsx';
import { Keyboard, UserRound } from 'lucide-react';
import { usePathname } from 'next/navigation';
import { useMe, useStatus } from '@/api/session';
import { count } from '@/format/quantity';
import { IconButton } from '@/ui/button';
import { Link } from '@/ui/link';
import { Logo } from './logo';
import { PLACES } from './navigation';

/** On a phone it is a bar along the bottom. */
export function Sidebar({ onHelp }: { onHelp: () => void }) {
  const path = usePathname();
  const me = useMe();
  const waiting = useStatus().data?.inbox ?? 0;
  const current = PLACES.findLast(({ href }) => path.startsWith(href));
  return (
    <nav aria-label="Main" className="flex shrink-0 max-md:border-t md:w-44 md:flex-col md:gap-px md:p-2">
      <div className="mb-2 flex h-11 items-center px-2 max-md:hidden">
        <Logo />
      </div>
      {PLACES.map((place) => (
        <Link
          key={place.href}
          href={place.href}
          aria-current={place === current ? 'page' : undefined}
          className={clsx(
            'relative flex items-center font-medium md:h-7.5 md:gap-2.5 md:rounded-md md:px-2.5',
            'max-md:h-13 max-md:flex-1 max-md:flex-col max-md:justify-center max-md:text-[11px]',
            place === current ? 'md:bg-selected' : 'text-muted hover:text-ink',
          )}
        >
          <place.icon className="size-4" />
          {place.title}
          {place.href === '/inbox' && waiting > 0 && (
            <span className="ml-auto min-w-4.5 rounded-full bg-warn-soft px-1.5 text-center text-xs leading-4.5 text-warn tabular-nums max-md:absolute max-md:top-1 max-md:left-[58%]">
              {count(waiting)}
            </span>
          )}
        </Link>
      ))}
      <div className="flex-1 max-md:hidden" />
      {!me.hasPassword && (
        <p className="mb-1 px-2.5 text-xs text-muted max-md:hidden">
          <Link href="/settings/account" className="link">
            Set a password
          </Link>{' '}
          to sign in without a link.
        </p>
      )}
      <div className="flex items-center max-md:hidden">
        <Link
          href="/settings/account"
          className="flex h-7.5 min-w-0 flex-1 items-center gap-2.5 rounded-md px-2.5 text-muted hover:text-ink"
        >
          <UserRound className="size-4" />
          <span className="truncate">{me.name}</span>
        </Link>
        <IconButton label="Keyboard shortcuts" onClick={onHelp}>
          <Keyboard />
        </IconButton>
      </div>
    </nav>
  );
}
