import { urlOf } from '@capstan/api/client';
import { exportSpend, type Spend } from '@capstan/api/contract/spend';
import { addMonths } from '@capstan/core/money/month';
import { ChevronLeft, ChevronRight, Download } from 'lucide-react';
import { ScriptedBadge } from '@/ui/badge';
import { buttonClass, ButtonLink, IconButton } from '@/ui/button';
import { Select } from '@/ui/field';
import { monthName } from './period';

export function MonthBar({ spend, onMonth }: { spend: Spend; onMonth: (month: string) => void }) {
  const { month, demo } = spend;
  const thisMonth = spend.today.slice(0, 7);
  const choices = new Set([thisMonth, month, ...spend.months.map((each) => each.month)]);
  return (
    <>
      <IconButton label="Previous month" onClick={() => onMonth(addMonths(month, -1))}>
        <ChevronLeft />
      </IconButton>
      <Select aria-label="Month" value={month} onChange={({ target }) => onMonth(target.value)}>
        {[...choices]
          .toSorted((a, b) => b.localeCompare(a))
          .map((choice) => (
            <option key={choice} value={choice}>
              {monthName(choice)}
            </option>
          ))}
      </Select>
      <IconButton label="Next month" disabled={month >= thisMonth} onClick={() => onMonth(addMonths(month, 1))}>
        <ChevronRight />
      </IconButton>
      <ButtonLink variant="ghost" href={`/spend/days${demo ? '?demo=true' : ''}`}>
        Last week
      </ButtonLink>
      {demo && <ScriptedBadge />}
      <span className="flex gap-2 sm:ml-auto">
        {(['tickets', 'calls'] as const).map((rows) => (
          <a
            key={rows}
            download
            href={urlOf(exportSpend, { query: { month, demo, rows } })}
            className={buttonClass('ghost')}
          >
            <Download />
            Export {rows}
          </a>
        ))}
      </span>
    </>
  );
}
