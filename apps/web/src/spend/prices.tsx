import { listPrices, overridePrice, removePriceOverride, type ModelPrice } from '@capstan/api/contract/prices';
import { TOKEN_KINDS } from '@capstan/core/money/price';
import { Pencil, Undo2 } from 'lucide-react';
import { useState } from 'react';
import { useRead, useWrite } from '@/api/client';
import { useCursor } from '@/api/pages';
import { useCan } from '@/api/session';
import { compact } from '@/format/quantity';
import { Button, IconButton } from '@/ui/button';
import { Section } from '@/ui/page';
import { Pager } from '@/ui/pager';
import { Loaded } from '@/ui/states';
import { Table, type Column } from '@/ui/table';
import { PriceDialog } from './price-dialog';
import { exactUsd, priceOrigin } from './price-words';

const HEADERS = {
  input: 'Input',
  cacheRead: 'Read',
  cacheWrite5m: 'Write 5m',
  cacheWrite1h: 'Write 1h',
  output: 'Output',
};

/** A model's price, or one of its long-context tiers. */
type Row = { price: ModelPrice; rates: ModelPrice['rates']; aboveTokens?: number };

const COLUMNS: Column<Row>[] = [
  {
    header: 'Model',
    className: 'whitespace-nowrap',
    cell: ({ price, aboveTokens }) =>
      aboveTokens ? (
        <span className="pl-3 text-muted">above {compact(aboveTokens)} input tokens</span>
      ) : (
        <>
          {price.model}
          <span className="block text-xs text-muted">{priceOrigin(price)}</span>
        </>
      ),
  },
  ...TOKEN_KINDS.map((kind) => ({
    header: HEADERS[kind],
    numeric: true,
    cell: ({ rates }: Row) => exactUsd(rates[kind]),
  })),
];

export function Prices() {
  const { cursor, pager } = useCursor('prices');
  const prices = useRead(['settings'], listPrices, { query: { cursor } }, { keep: true });
  const remove = useWrite(removePriceOverride);
  const mayChange = useCan()(overridePrice);
  const [editing, setEditing] = useState<{ price: ModelPrice | null } | null>(null);

  const buttons: Column<Row> = {
    header: '',
    numeric: true,
    cell: ({ price, aboveTokens }) =>
      !aboveTokens && (
        <>
          {price.source === 'override' && (
            <IconButton
              label={`Remove the override of ${price.model}`}
              onClick={() => remove.mutate({ query: { model: price.model } })}
            >
              <Undo2 />
            </IconButton>
          )}
          <IconButton label={`Change the price of ${price.model}`} onClick={() => setEditing({ price })}>
            <Pencil />
          </IconButton>
        </>
      ),
  };
  return (
    <Section
      title="Prices"
      description="Dollars for a million tokens, with the cache's reads and writes apart. Other vendors' models take their list price. A model with no price is refused."
      actions={mayChange && <Button onClick={() => setEditing({ price: null })}>Price a model</Button>}
    >
      <Loaded query={prices}>
        {({ items, next }) => (
          <div>
            <Table
              label="Price table"
              columns={mayChange ? [...COLUMNS, buttons] : COLUMNS}
              rows={items.flatMap((price): Row[] => [
                { price, rates: price.rates },
                ...price.tiers.map((tier) => ({ price, ...tier })),
              ])}
              rowKey={({ price, aboveTokens = 0 }) => `${price.model} ${aboveTokens}`}
            />
            <Pager {...pager(next)} />
          </div>
        )}
      </Loaded>
      {editing && <PriceDialog price={editing.price} onClose={() => setEditing(null)} />}
    </Section>
  );
}
