import type { Endpoint } from '@capstan/api/contract/endpoint';
import { Lock } from 'lucide-react';
import type { ReactNode } from 'react';
import { useCan } from '@/api/session';
import { Empty } from '@/ui/states';

/** For a page that someone without its role can still reach by its address. */
export function Restricted({ to, children }: { to: Endpoint; children: ReactNode }) {
  if (useCan()(to)) return children;
  return (
    <Empty icon={Lock} title={`This needs the ${[to.roles].flat().join(' or ')} role`}>
      An admin can change your roles in Settings, under People.
    </Empty>
  );
}
