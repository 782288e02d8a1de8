import Link from 'next/link';
import type { ReactNode } from 'react';
import { PLACES } from '@/shell/navigation';

export default function DashboardLayout({ children }: { children: ReactNode }) {
  return (
    <div className="flex h-dvh">
      <nav className="flex w-52 flex-col gap-1 p-2">
        {PLACES.map(({ title, href }) => (
          <Link key={href} href={href}>
            {title}
          </Link>
        ))}
      </nav>
      <main className="flex min-w-0 flex-1 bg-surface">{children}</main>
    </div>
  );
}
