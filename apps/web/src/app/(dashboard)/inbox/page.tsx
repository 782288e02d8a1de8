'use client';

import { listInbox, resolveInboxItems } from '@capstan/api/contract/inbox';
import { REASONS } from '@capstan/core';
import clsx from 'clsx';
import { ChevronLeft, Inbox } from 'lucide-react';
import { useEffect } from 'react';
import { useRead } from '@/api/client';
import { useCursor } from '@/api/pages';
import { useCan, useMe } from '@/api/session';
import { stepFrom } from '@/hooks/cursor';
import { useKeys } from '@/hooks/use-keys';
import { useSelection } from '@/hooks/use-selection';
import { useUrlState } from '@/hooks/use-url-state';
import { Item } from '@/inbox/item';
import { ItemList } from '@/inbox/item-list';
import { Together } from '@/inbox/together';
import { REASON_NAMES } from '@/ticket/status';
import { Button } from '@/ui/button';
import { Select } from '@/ui/field';
import { Page, Pane } from '@/ui/page';
import { Pager } from '@/ui/pager';
import { Empty, Loaded } from '@/ui/states';
import { Segmented } from '@/ui/tabs';

const VIEWS = [
  { value: 'open', label: 'Open' },
  { value: 'mine', label: 'Mine' },
  { value: 'resolved', label: 'Resolved' },
];

/** Tailwind's `lg`, from which the list and the item are side by side. */
const isWide = () => matchMedia('(min-width: 64rem)').matches;

export default function InboxPage() {
  const me = useMe();
  const [url, update] = useUrlState({ view: 'open', reason: '', item: '', page: '' });
  const { cursor, pager } = useCursor();
  const state = url.view === 'resolved' ? 'resolved' : 'open';
  const list = useRead(['inbox'], listInbox, {
    query: {
      state,
      cursor,
      reason: REASONS.find((reason) => reason === url.reason),
      assigneeId: url.view === 'mine' ? me.id : undefined,
    },
  });
  const items = list.data?.items ?? [];
  const current = items.find(({ id }) => id === url.item);
  const selection = useSelection(items);
  const maySelect = useCan()(resolveInboxItems) && state === 'open';
  const together = maySelect && selection.rows.length > 1;

  // The open item is always named in the URL, so that a change to the list never swaps it under a decision.
  const firstId = items[0]?.id;
  useEffect(() => {
    if (!url.item && firstId && isWide()) update({ item: firstId });
  });

  const move = (by: 1 | -1) => update({ item: stepFrom(items, current, by)?.id });
  function openNext() {
    const others = items.filter(({ id }) => id !== url.item);
    const next = others.find(({ id }) => Number(id) > Number(url.item)) ?? others.at(-1);
    if (next) update({ item: next.id });
  }
  useKeys({
    j: () => move(1),
    k: () => move(-1),
    x: maySelect && current && (() => selection.toggle(current)),
    X: maySelect && current && (() => selection.set(items.filter(({ reason }) => reason === current.reason))),
    Escape: () => selection.set([]),
  });

  const filter = (changes: Partial<typeof url>) => update({ ...changes, item: '', page: '' });
  const itemOnly = !!url.item && !together;
  return (
    <Page
      title="Inbox"
      width="full"
      actions={
        itemOnly && (
          <Button variant="ghost" className="lg:hidden" onClick={() => update({ item: '' })}>
            <ChevronLeft />
            All items
          </Button>
        )
      }
    >
      <div className="flex flex-1 max-lg:flex-col lg:min-h-0">
        <div className={clsx('flex shrink-0 flex-col lg:w-88 lg:border-r', itemOnly && 'max-lg:hidden')}>
          <div className="flex justify-between gap-2 border-b px-4 py-2">
            <Segmented label="Items to show" value={url.view} options={VIEWS} onChange={(view) => filter({ view })} />
            <Select aria-label="Reason" value={url.reason} onChange={({ target }) => filter({ reason: target.value })}>
              <option value="">Any reason</option>
              {REASONS.map((reason) => (
                <option key={reason} value={reason}>
                  {REASON_NAMES[reason]}
                </option>
              ))}
            </Select>
          </div>
          <Pane label="List" className="flex-1">
            <Loaded query={list}>
              {({ next }) => (
                <>
                  {items.length === 0 && (
                    <Empty icon={Inbox} title={state === 'open' ? 'Nothing is waiting' : 'Nothing has been resolved'} />
                  )}
                  <ItemList
                    items={items}
                    openId={url.item}
                    selection={maySelect ? selection : null}
                    onOpen={(item) => update({ item }, isWide() ? 'replace' : 'push')}
                  />
                  <Pager {...pager(next)} />
                </>
              )}
            </Loaded>
          </Pane>
        </div>
        <div className="flex min-w-0 flex-1 flex-col">
          {together ? (
            <Together items={selection.rows} onClose={() => selection.set([])} />
          ) : url.item ? (
            <Item key={url.item} id={url.item} onResolved={openNext} />
          ) : (
            <p className="m-auto max-w-xs text-center text-muted max-lg:hidden">
              A ticket comes here when it reaches a cap, has a question or needs approval. It spends nothing while it
              waits.
            </p>
          )}
        </div>
      </div>
    </Page>
  );
}
