import { storeProviderKey, testProviderKey, type ProviderKey } from '@capstan/api/contract/settings';
import { useMutation } from '@tanstack/react-query';
import { api } from '@/api/client';
import { Button } from '@/ui/button';
import { Field, Input } from '@/ui/field';
import { Form, FormError, type Entries } from '@/ui/form';
import { toast } from '@/ui/toast';

interface Props extends Pick<ProviderKey, 'provider'> {
  /** The address in use, so that a gateway's next key is not sent to the vendor. */
  baseUrl?: string | null;
  onStored?: () => void;
}

/** A key is tested before it is stored. The test lists models, which some gateways cannot do, so it can be overruled. */
export function KeyForm({ provider, baseUrl, onStored }: Props) {
  async function store({ text }: Entries): Promise<string> {
    const input = {
      params: { provider },
      body: { apiKey: text('apiKey'), baseUrl: text('baseUrl').trim() || undefined },
    };
    const test = text('untested') ? null : await api(testProviderKey, input);
    if (test?.ok === false) throw new Error(test.message);
    await api(storeProviderKey, input);
    return test ? 'The key works, and is stored.' : 'The key is stored, untested.';
  }
  const storing = useMutation({
    mutationFn: store,
    meta: { showsError: true },
    onSuccess: (outcome) => {
      toast.done(outcome);
      onStored?.();
    },
  });
  return (
    <Form onSubmit={(entries) => storing.mutate(entries)}>
      <Field label="API key" hint="Stored encrypted, and never shown again.">
        <Input name="apiKey" type="password" autoComplete="off" required autoFocus />
      </Field>
      <Field label="Base URL" hint="Only for a gateway or a server of your own.">
        <Input name="baseUrl" type="url" placeholder="The vendor's own" defaultValue={baseUrl ?? ''} />
      </Field>
      <FormError error={storing.error} />
      <div className="flex flex-wrap gap-2">
        <Button type="submit" variant="primary" busy={storing.isPending}>
          Test and save
        </Button>
        {storing.isError && (
          <Button type="submit" name="untested" value="true">
            Save untested
          </Button>
        )}
      </div>
    </Form>
  );
}
