'use client';

import { listAudit } from '@capstan/api/contract/people';
import clsx from 'clsx';
import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { useCan } from '@/api/session';
import { Link } from '@/ui/link';

const SECTIONS = [
  { title: 'General', href: '/settings' },
  { title: 'Repositories', href: '/settings/repositories' },
  { title: 'Models and caps', href: '/settings/defaults' },
  { title: 'API keys', href: '/settings/providers' },
  { title: 'Budgets and prices', href: '/settings/budgets' },
  { title: 'Notifications', href: '/settings/notifications' },
  { title: 'People', href: '/settings/people' },
  { title: 'Tokens', href: '/settings/tokens' },
  { title: 'Audit log', href: '/settings/audit', needs: listAudit },
  { title: 'Your account', href: '/settings/account' },
];

export default function SettingsLayout({ children }: { children: ReactNode }) {
  const path = usePathname();
  const can = useCan();
  const current = SECTIONS.findLast(({ href }) => path.startsWith(href));
  return (
    <div className="flex min-w-0 flex-1 max-lg:flex-col">
      <nav
        aria-label="Settings"
        className="flex shrink-0 gap-px overflow-x-auto p-2 max-lg:border-b lg:w-44 lg:flex-col lg:border-r"
      >
        {SECTIONS.filter(({ needs }) => !needs || can(needs)).map((section) => (
          <Link
            key={section.href}
            href={section.href}
            aria-current={section === current ? 'page' : undefined}
            className={clsx(
              'flex h-7.5 shrink-0 items-center rounded-md px-2.5 whitespace-nowrap',
              section === current ? 'bg-selected font-medium' : 'text-muted hover:text-ink',
            )}
          >
            {section.title}
          </Link>
        ))}
      </nav>
      <div className="flex min-h-0 min-w-0 flex-1">{children}</div>
    </div>
  );
}
