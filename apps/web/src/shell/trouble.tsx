import type { ReactNode } from 'react';
import { useLive } from '@/api/live';
import { useStatus } from '@/api/session';
import { PauseSwitch } from '@/spend/pause-switch';
import { Code } from '@/ui/code';
import { Notice } from '@/ui/notice';

/** Why nothing on the page would move. */
export function Trouble() {
  const { lost } = useLive();
  const status = useStatus().data;
  return (
    <div role="status">
      {lost && <Banner>The connection to Capstan is lost, so this page may be out of date. Reconnecting…</Banner>}
      {status?.workers === 0 && (
        <Banner>
          No worker is running, so no ticket will move. Start one with <Code>capstan worker</Code>.
        </Banner>
      )}
      {status?.spendingPaused && (
        <Banner action={<PauseSwitch paused />}>Spending is paused, so no model is being called.</Banner>
      )}
    </div>
  );
}

function Banner(props: { action?: ReactNode; children: ReactNode }) {
  return <Notice tone="warn" className="rounded-none border-b px-4" {...props} />;
}
