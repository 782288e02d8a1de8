'use client';

import { getInstallation, updateInstallation } from '@capstan/api/contract/settings';
import { api, useRead } from '@/api/client';
import { useCan } from '@/api/session';
import { GROUPS } from '@/settings/fields';
import { SettingsForm } from '@/settings/settings-form';
import { Page } from '@/ui/page';
import { Loaded } from '@/ui/states';

export default function DefaultsPage() {
  const installation = useRead(['settings'], getInstallation, {});
  const mayEdit = useCan()(updateInstallation);
  return (
    <Page title="Models and caps" width="narrow">
      <p className="text-muted">
        These hold for every repository, unless its capstan.yml, its page here or a ticket says otherwise, each winning
        over the one before. A ticket keeps the settings that it started with.
      </p>
      <Loaded query={installation}>
        {(read) => (
          <SettingsForm
            {...read}
            groups={GROUPS}
            source="installation"
            save={mayEdit ? (layer) => api(updateInstallation, { body: { layer } }) : undefined}
          />
        )}
      </Loaded>
    </Page>
  );
}
