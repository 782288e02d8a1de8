import { storeProviderKey, testProviderKey, type ProviderKey } from '@capstan/api/contract/settings';
import { useMutation } from '@tanstack/react-query';
import { api } from '@/api/client';
import { Button } from '@/ui/button';
import { Field, Input } from '@/ui/field';
import { Form, FormError, type Entries } from '@/ui/form';
import { toast } from '@/ui/toast';

/** A key is stored only once the provider has accepted it. */
export function KeyForm({ provider, onStored }: Pick<ProviderKey, 'provider'> & { onStored?: () => void }) {
  async function testAndStore({ text }: Entries) {
    const input = {
      params: { provider },
      body: { apiKey: text('apiKey'), baseUrl: text('baseUrl').trim() || undefined },
    };
    const { ok, message } = await api(testProviderKey, input);
    if (!ok) throw new Error(message);
    await api(storeProviderKey, input);
  }
  const storing = useMutation({
    mutationFn: testAndStore,
    meta: { showsError: true },
    onSuccess: () => {
      toast.done('The key works, and is stored.');
      onStored?.();
    },
  });
  return (
    <Form onSubmit={(entries) => storing.mutate(entries)}>
      <Field label="API key" hint="Stored encrypted, and never shown again.">
        <Input name="apiKey" type="password" autoComplete="off" required autoFocus />
      </Field>
      <Field label="Base URL" hint="Only for a gateway or a server of your own.">
        <Input name="baseUrl" type="url" placeholder="The vendor's own" />
      </Field>
      <FormError error={storing.error} />
      <Button type="submit" variant="primary" className="self-start" busy={storing.isPending}>
        Test and save
      </Button>
    </Form>
  );
}
