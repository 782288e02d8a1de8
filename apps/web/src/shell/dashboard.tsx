'use client';

import { getMe } from '@capstan/api/contract/session';
import { useRouter } from 'next/navigation';
import { useState, type ReactNode } from 'react';
import { useRead } from '@/api/client';
import { Session } from '@/api/session';
import { useKeys } from '@/hooks/use-keys';
import { Loaded } from '@/ui/states';
import { KeysHelp } from './keys-help';
import { PLACES } from './navigation';
import { Sidebar } from './sidebar';
import { Trouble } from './trouble';

export function Dashboard({ children }: { children: ReactNode }) {
  const me = useRead(['people'], getMe, {});
  return (
    <div className="flex h-dvh max-md:flex-col-reverse">
      <Loaded query={me}>
        {(person) => (
          <Session value={person}>
            <Frame>{children}</Frame>
          </Session>
        )}
      </Loaded>
    </div>
  );
}

function Frame({ children }: { children: ReactNode }) {
  const router = useRouter();
  const [helping, setHelping] = useState(false);
  useKeys({
    '?': () => setHelping(true),
    ...Object.fromEntries(PLACES.map(({ key, href }) => [`g ${key}`, () => router.push(href)])),
  });
  return (
    <>
      <a href="#content" className="fixed -top-10 left-2 z-50 rounded-md bg-raised px-3 py-1.5 focus:top-2">
        Skip to content
      </a>
      <Sidebar onHelp={() => setHelping(true)} />
      <main
        id="content"
        className="flex min-h-0 min-w-0 flex-1 flex-col overflow-hidden bg-surface md:my-2 md:mr-2 md:rounded-lg md:border"
      >
        <Trouble />
        <div className="flex min-h-0 flex-1">{children}</div>
      </main>
      {helping && <KeysHelp onClose={() => setHelping(false)} />}
    </>
  );
}
