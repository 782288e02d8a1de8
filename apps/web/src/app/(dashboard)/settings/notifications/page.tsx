'use client';

import { listChannels } from '@capstan/api/contract/notifications';
import { Channels } from '@/notifications/channels';
import { Deliveries } from '@/notifications/deliveries';
import { Restricted } from '@/shell/restricted';
import { Page } from '@/ui/page';

export default function NotificationsPage() {
  return (
    <Page title="Notifications" width="narrow">
      <Restricted to={listChannels}>
        <Channels />
        <Deliveries />
      </Restricted>
    </Page>
  );
}
