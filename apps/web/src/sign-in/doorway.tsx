import type { ReactNode } from 'react';
import { Logo } from '@/shell/logo';

/** The frame of a page outside the dashboard. */
export function Doorway({ title, footer, children }: { title: string; footer?: ReactNode; children: ReactNode }) {
  return (
    <main className="mx-auto flex min-h-dvh w-full max-w-sm flex-col items-center gap-6 px-4 pt-[16vh] pb-8">
      <title>{`${title} · Capstan`}</title>
      <Logo />
      <div className="flex w-full flex-col gap-4 rounded-xl border bg-surface p-6 shadow-xs">
        <h1 className="text-base font-semibold">{title}</h1>
        {children}
      </div>
      {footer && <p className="text-center text-xs leading-5 text-muted">{footer}</p>}
    </main>
  );
}
