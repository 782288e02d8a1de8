import { pipeline } from 'node:stream/promises';
import { exportSpend, getSpend, type Spend } from '@capstan/api/contract/spend';
import { BREAKDOWNS, type Breakdown } from '@capstan/core/money/slices';
import { Option, type Command } from 'commander';
import { NO_WORKER, withApi } from '../client/session.ts';
import { paragraphs, table, usd } from '../client/text.ts';
import { print } from '../output.ts';

interface Options {
  month?: string;
  demo?: boolean;
  by: Breakdown | 'day';
  csv?: 'calls' | 'tickets';
  json?: boolean;
}

export function register(program: Command): void {
  program
    .command('spend')
    .description("show a month's spend, or export it")
    .option('--month <yyyy-mm>', 'a month other than this one')
    .option('--demo', "the demo's scripted dollars in place of real ones")
    .addOption(new Option('--by <what>', 'the breakdown to list').choices(['day', ...BREAKDOWNS]).default('repository'))
    .addOption(new Option('--csv <rows>', 'write CSV to standard output').choices(['calls', 'tickets']))
    .action(async (_, command: Command) => {
      const { month, demo, by, csv, json } = command.optsWithGlobals<Options>();
      if (csv && json) throw new Error('--csv and --json each fill standard output. Give one of them.');
      await withApi(NO_WORKER, async (api) => {
        if (csv) {
          const { body } = await api(exportSpend, { query: { month, demo, rows: csv } });
          return pipeline(body ?? [], process.stdout, { end: false });
        }
        const spend = await api(getSpend, { query: { month, demo } });
        print(command, spend, () => spendText(spend, by));
      });
    });
}

function spendText(spend: Spend, by: Options['by']): string {
  const { month, timeZone, totalUsd, budgetUsd, demo, demoUsd } = spend;
  const limit = budgetUsd === null ? '' : ` of ${usd(budgetUsd)}`;
  const parts =
    by === 'day' ? spend.days.map(({ day, totalUsd: amount }) => ({ name: day, usd: amount })) : spend.by[by];
  const rows = parts.filter((part) => part.usd > 0).map((part) => [usd(part.usd), part.name]);
  return paragraphs(
    `${month} (${timeZone}): ${usd(totalUsd)}${limit} ${demo ? 'in the scripted demo, which nobody pays' : 'spent'}.`,
    spend.paused && 'Spending is paused. `capstan budget resume` lets it go on.',
    totalUsd > 0 && figuresTable(spend),
    rows.length > 0 && table([['SPENT', by.toUpperCase()], ...rows]),
    !demo && demoUsd > 0 && `The scripted demo used ${usd(demoUsd)}, which nobody pays. --demo shows it.`,
  );
}

function figuresTable({ tickets, merged, waste, withoutCode, ...spend }: Spend): string {
  const figures: [string, number | null][] = [
    ['Measured', spend.measuredUsd],
    ['Estimated', spend.estimatedUsd],
    ['Lab', spend.labUsd],
    ['Held for calls in flight', spend.heldUsd || null],
    ['Forecast for the month', spend.forecastUsd],
    [`Median of ${tickets.finished} finished`, tickets.medianUsd],
    ['90th percentile', tickets.p90Usd],
    [`For each of ${merged.count} merged`, merged.usdEach],
    ['Saved by the cache', spend.cacheSavedUsd],
    ['Waste: given up or cancelled', waste.abandonedUsd],
    ['Waste: invalid output', waste.invalidOutputUsd],
    ['Waste: interrupted calls', waste.interruptedUsd],
    ['Later rounds', spend.laterRoundsUsd],
    [`On ${withoutCode.count} with much spent and no code`, withoutCode.usd || null],
  ];
  return table(figures.flatMap(([name, amount]) => (amount === null ? [] : [[name, usd(amount)]])));
}
