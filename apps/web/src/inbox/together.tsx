import { plural } from '@capstan/core/plural';
import { resolveInboxItems, type InboxRow } from '@capstan/api/contract/inbox';
import { useWrite } from '@/api/client';
import { reportBulk } from '@/api/report-bulk';
import { usd } from '@capstan/core/money/display';
import { Button, Key } from '@/ui/button';
import { Notice } from '@/ui/notice';
import { Pane } from '@/ui/page';
import { DecisionForm } from './decision-form';

/** One decision for several items, from the actions that all of them allow. */
export function Together({ items, onClose }: { items: InboxRow[]; onClose: () => void }) {
  const resolving = useWrite(resolveInboxItems, {
    onSuccess: (result) => {
      reportBulk(result, 'item');
      onClose();
    },
  });
  const offers = (items[0]?.actions ?? []).flatMap(({ action }) => {
    const effects = items.flatMap(({ actions }) => actions.find((offer) => offer.action === action)?.effect ?? []);
    return effects.length === items.length ? [{ action, effect: [...new Set(effects)].join(' Or: ') }] : [];
  });
  const limits = items.flatMap(({ budget }) => budget?.limitUsd ?? []);
  return (
    <>
      <Pane label="Selected items" className="flex-1 max-lg:hidden">
        <div className="flex flex-col gap-3 p-4 md:px-6">
          <div className="flex items-center justify-between">
            <h2 className="text-lg font-semibold tracking-tight">Resolve {plural(items.length, 'item')} together</h2>
            <Button onClick={onClose}>
              Clear <Key>Esc</Key>
            </Button>
          </div>
          {offers.length === 1 && (
            <Notice>These stopped for different reasons, so all that they share is cancelling.</Notice>
          )}
          {items.map(({ id, tickets, summary, spentUsd }) => (
            <div key={id} className="border-t pt-3">
              <p className="font-medium">{tickets.map((ticket) => `#${ticket.id} ${ticket.title}`).join(', ')}</p>
              <p className="text-muted">
                {summary} {usd(spentUsd)} spent{tickets.some(({ repository }) => repository.demo) && ' (scripted)'}.
              </p>
            </div>
          ))}
        </div>
      </Pane>
      <DecisionForm
        offers={offers}
        limitUsd={limits.length > 0 ? Math.max(...limits) : undefined}
        footnote={() => `For ${plural(items.length, 'item')}.`}
        busy={resolving.isPending}
        onDecide={(decision) => resolving.mutate({ body: { ...decision, ids: items.map(({ id }) => id) } })}
      />
    </>
  );
}
