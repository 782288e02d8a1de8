import { addMonths, forecast } from '@capstan/core/money/month';
import type { Breakdown } from '@capstan/core/money/slices';
import { isSpendingPaused, monthlyBudgets } from '../ledger/budgets.ts';
import type { Calendar } from '../ledger/calendar.ts';
import type { Store } from '../store.ts';
import type { Period } from './period.ts';
import { ticketFigures } from './ticket-figures.ts';
import { totalsOfCalls, totalsOverTime } from './totals.ts';

/** A month's figures. Budgets are today's, so only the month in progress is set against them. */
export async function spendReport(store: Store, period: Period, calendar: Calendar) {
  const { month, timeZone, book } = period;
  const inProgress = month === calendar.month;
  const withinLastYear = month > addMonths(calendar.month, -12);
  const [overTime, ofCalls, ofTickets, budgets, paused] = await Promise.all([
    totalsOverTime(store, period, withinLastYear ? calendar.month : month),
    totalsOfCalls(store, period),
    ticketFigures(store, period),
    inProgress && book !== 'demo' ? monthlyBudgets(store, month) : [],
    isSpendingPaused(store),
  ]);

  const { parts: _, ...figures } = { ...ofCalls, ...ofTickets };
  const parts = [...ofCalls.parts, ...ofTickets.parts];
  const partsBy = (breakdown: Breakdown) => parts.flatMap(({ by, ...part }) => (by === breakdown ? [part] : []));
  const [installation] = budgets;
  const dailyUsd = overTime.days.map(({ totalUsd }) => totalUsd);
  return {
    month,
    timeZone,
    today: calendar.today,
    demo: book === 'demo',
    paused,
    budgetUsd: installation?.limitUsd ?? null,
    heldUsd: installation?.heldUsd ?? 0,
    forecastUsd: inProgress ? forecast(dailyUsd, calendar.elapsedDays) : null,
    ...overTime,
    ...figures,
    by: {
      repository: partsBy('repository'),
      requester: partsBy('requester'),
      label: partsBy('label'),
      phase: partsBy('phase'),
      role: partsBy('role'),
      model: partsBy('model'),
      round: partsBy('round').toSorted((a, b) => Number(a.key) - Number(b.key)),
    },
  };
}
