import { plural } from '@capstan/core/plural';
import type { Spend } from '@capstan/api/contract/spend';
import { usd } from '@capstan/core/money/display';
import { count, percent } from '@/format/quantity';
import { Meter, Stat, Stats } from '@/ui/stat';
import { FigureLink } from './figure-link';

export function Headline({ spend }: { spend: Spend }) {
  const { totalUsd, budgetUsd, forecastUsd, tickets, merged } = spend;
  const overBudgetUsd = forecastUsd !== null && budgetUsd !== null ? forecastUsd - budgetUsd : 0;
  return (
    <Stats>
      <Stat label="Spent" value={<FigureLink period={spend} slice="all" amount={totalUsd} />}>
        {budgetUsd === null ? (
          plural(tickets.count, 'ticket')
        ) : (
          <>
            {percent(totalUsd / budgetUsd)} of {usd(budgetUsd)}
            <Meter used={totalUsd} limit={budgetUsd} className="mt-1" />
          </>
        )}
      </Stat>
      {forecastUsd !== null && (
        <Stat label="Forecast" value={usd(forecastUsd)}>
          {overBudgetUsd > 0 ? (
            <span className="text-warn">{usd(overBudgetUsd)} more than the budget allows</span>
          ) : (
            'At the recent pace'
          )}
        </Stat>
      )}
      <Stat label="Median ticket" value={<FigureLink period={spend} slice="finished" amount={tickets.medianUsd} />}>
        Of {count(tickets.finished)} finished
      </Stat>
      <Stat label="90th percentile" value={<FigureLink period={spend} slice="finished" amount={tickets.p90Usd} />}>
        One in ten cost more
      </Stat>
      <Stat
        label="Per merged pull request"
        value={<FigureLink period={spend} slice="merged" amount={merged.usdEach} />}
      >
        {count(merged.count)} merged, waste included
      </Stat>
      <Stat
        label="Saved by the cache"
        value={<FigureLink period={spend} slice="cache_saved" amount={spend.cacheSavedUsd} />}
      >
        In {plural(spend.calls, 'call')}
      </Stat>
    </Stats>
  );
}
