import { getWaitsFor, setWaitsFor } from '@capstan/api/contract/waits-for';
import { X } from 'lucide-react';
import { useState } from 'react';
import { useRead, useWrite } from '@/api/client';
import { useCan } from '@/api/session';
import { label } from '@/format/words';
import { Badge } from '@/ui/badge';
import { Button, IconButton } from '@/ui/button';
import { Input } from '@/ui/field';
import { Form, FormError } from '@/ui/form';
import { Link } from '@/ui/link';
import { Notice } from '@/ui/notice';
import { Section } from '@/ui/page';

/** The tickets that must merge first. Shows nothing when there are none and none can be added. */
export function WaitsFor({ ticket }: { ticket: { id: string; status: string; startedAt: string | null } }) {
  const params = { id: ticket.id };
  const awaited = useRead(['tickets'], getWaitsFor, { params }).data?.tickets;
  const [typed, setTyped] = useState('');
  const save = useWrite(setWaitsFor, { showsError: true, onSuccess: () => setTyped('') });
  const editable = useCan()(setWaitsFor) && !ticket.startedAt && ['draft', 'queued'].includes(ticket.status);
  if (!awaited || (awaited.length === 0 && !editable)) return null;

  const ids = awaited.map(({ id }) => id);
  const stuckOn = awaited.find(({ status }) => status === 'closed' || status === 'cancelled');
  return (
    <Section title="Waits for" description="This ticket starts once these have merged.">
      {awaited.map(({ id, title, status }) => (
        <div key={id} className="flex min-h-7 items-center gap-2">
          <Link href={`/tickets/${id}`} className="link truncate">
            #{id} {title}
          </Link>
          <Badge tone={status === 'merged' ? 'good' : 'neutral'}>{label(status)}</Badge>
          {editable && (
            <IconButton
              label={`Stop waiting for ticket ${id}`}
              onClick={() => save.mutate({ params, body: { ids: ids.filter((other) => other !== id) } })}
            >
              <X />
            </IconButton>
          )}
        </div>
      ))}
      {editable && stuckOn && (
        <Notice tone="warn">
          Ticket {stuckOn.id} ended without a merge. Remove it, or this ticket will never start.
        </Notice>
      )}
      {editable && (
        <Form
          className="flex-row gap-2!"
          onSubmit={() => save.mutate({ params, body: { ids: [...ids, ...(typed.match(/[^\s,#]+/g) ?? [])] } })}
        >
          <Input
            aria-label="Ticket to wait for"
            placeholder="Ticket number"
            required
            className="w-36"
            value={typed}
            onChange={({ target }) => setTyped(target.value)}
          />
          <Button type="submit" busy={save.isPending}>
            Add
          </Button>
        </Form>
      )}
      <FormError error={save.error} />
    </Section>
  );
}
