import type { TicketCall } from '@capstan/api/contract/spend';
import { TOKEN_KINDS } from '@capstan/core/money/price';
import { count } from '@/format/quantity';
import { dateTime } from '@/format/time';
import { Dialog } from '@/ui/dialog';
import { Facts } from '@/ui/stat';
import { Table } from '@/ui/table';
import { exactUsd, priceOrigin, TOKEN_NAMES } from './price-words';

const CHARGES: Record<TicketCall['status'], string> = {
  held: 'In flight. Its worst case is held until the reply ends.',
  measured: 'Charged for the tokens that the provider reported.',
  estimated: 'Interrupted before the provider reported its tokens, so it is charged its worst case.',
  free: 'Refused by the provider or never sent, so it cost nothing.',
};

export function CallDialog({ call, onClose }: { call: TicketCall; onClose: () => void }) {
  const { usage, price } = call;
  const ifMeasured = (text: string) => (call.status === 'measured' ? text : '–');
  return (
    <Dialog wide title={`Call ${call.id}`} description={CHARGES[call.status]} onClose={onClose}>
      <Facts
        facts={{
          Cost: exactUsd(call.costUsd),
          'Worst case': `${exactUsd(call.holdUsd)}, with up to ${count(call.maxTokens)} output tokens`,
          Time: dateTime(call.at),
          Model: call.model,
          Price: priceOrigin(price),
        }}
      />
      <Table
        label="Tokens and rates"
        rows={TOKEN_KINDS}
        rowKey={(kind) => kind}
        columns={[
          { header: 'Kind', cell: (kind) => TOKEN_NAMES[kind] },
          { header: 'Tokens', numeric: true, cell: (kind) => ifMeasured(count(usage[kind])) },
          { header: 'For a million', numeric: true, cell: (kind) => exactUsd(price.rates[kind]) },
          {
            header: 'Cost',
            numeric: true,
            cell: (kind) => ifMeasured(exactUsd((usage[kind] * price.rates[kind]) / 1e6)),
          },
        ]}
      />
    </Dialog>
  );
}
