'use client';

import { getInstallation, updateInstallation, type Installation } from '@capstan/api/contract/settings';
import { useRead, useWrite } from '@/api/client';
import { useCan } from '@/api/session';
import { Button } from '@/ui/button';
import { Field, Input } from '@/ui/field';
import { Form, FormError } from '@/ui/form';
import { Page, Section } from '@/ui/page';
import { Loaded } from '@/ui/states';
import { toast } from '@/ui/toast';

export default function GeneralSettingsPage() {
  const installation = useRead(['settings'], getInstallation, {});
  return (
    <Page title="General" width="narrow">
      <Section title="This installation" description="An admin can change these.">
        <Loaded query={installation}>{(read) => <GeneralForm installation={read} />}</Loaded>
      </Section>
    </Page>
  );
}

function GeneralForm({ installation }: { installation: Installation }) {
  const mayEdit = useCan()(updateInstallation);
  const saving = useWrite(updateInstallation, { showsError: true, onSuccess: () => toast.done('Saved.') });
  return (
    <Form
      onSubmit={({ text }) =>
        saving.mutate({
          body: {
            runningLimit: Number(text('runningLimit')),
            transcriptDays: Number(text('transcriptDays')),
            timeZone: text('timeZone'),
            publicUrl: text('publicUrl').trim() || null,
          },
        })
      }
    >
      <fieldset disabled={!mayEdit} className="grid gap-5 md:grid-cols-2">
        <Field label="Tickets running at once" hint="The rest wait in the queue, by priority.">
          <Input name="runningLimit" type="number" min={1} required defaultValue={installation.runningLimit} />
        </Field>
        <Field label="Days to keep transcripts" hint="Rounds, findings and costs are kept for good.">
          <Input name="transcriptDays" type="number" min={1} required defaultValue={installation.transcriptDays} />
        </Field>
        <Field label="Time zone" hint="Where a budget's month begins.">
          <Input name="timeZone" list="time-zones" required defaultValue={installation.timeZone} />
          <datalist id="time-zones">
            {Intl.supportedValuesOf('timeZone').map((zone) => (
              <option key={zone} value={zone} />
            ))}
          </datalist>
        </Field>
        <Field label="Public address" hint="For links in invitations, notifications and pull requests.">
          <Input
            name="publicUrl"
            type="url"
            placeholder={location.origin}
            defaultValue={installation.publicUrl ?? ''}
          />
        </Field>
      </fieldset>
      <FormError error={saving.error} />
      {mayEdit && (
        <Button type="submit" variant="primary" className="self-start" busy={saving.isPending}>
          Save
        </Button>
      )}
    </Form>
  );
}
