import { plural } from '@capstan/core/plural';
import type { Spend } from '@capstan/api/contract/spend';
import type { Slice } from '@capstan/core/money/slices';
import { usd } from '@capstan/core/money/display';
import { percent } from '@/format/quantity';
import { Section } from '@/ui/page';
import { Stat, Stats } from '@/ui/stat';
import { FigureLink } from './figure-link';
import { SLICE_NAMES } from './slice-names';

export function Waste({ spend }: { spend: Spend }) {
  const { waste, withoutCode } = spend;
  const ticketsUsd = spend.measuredUsd + spend.estimatedUsd;
  const share = ticketsUsd > 0 ? `, ${percent(waste.totalUsd / ticketsUsd)} of what tickets cost` : '';
  const figure = (slice: Slice['slice'], amount: number, note: string) => (
    <Stat label={SLICE_NAMES[slice]} value={<FigureLink period={spend} slice={slice} amount={amount} />}>
      {note}
    </Stat>
  );
  return (
    <div className="grid gap-x-6 gap-y-8 lg:grid-cols-[3fr_2fr]">
      <Section title="Waste" description={`${usd(waste.totalUsd)}${share}.`}>
        <Stats>
          {figure('abandoned', waste.abandonedUsd, 'Rejected pull requests too')}
          {figure('invalid_output', waste.invalidOutputUsd, 'Turns with no valid result')}
          {figure('interrupted', waste.interruptedUsd, 'Charged their worst case')}
        </Stats>
      </Section>
      <Section title="Worth watching" description="Not waste in itself.">
        <Stats>
          {figure('later_rounds', spend.laterRoundsUsd, 'Round 2 and after')}
          {figure('without_code', withoutCode.usd, plural(withoutCode.count, 'ticket'))}
        </Stats>
      </Section>
    </div>
  );
}
