import type { Dollars } from '@capstan/api/contract/spend';
import { useRouter } from 'next/navigation';
import type { ComponentProps } from 'react';
import { Bar, BarChart } from 'recharts';
import { CHART, ChartFrame } from './chart-frame';
import { SERIES } from './series';

interface Props extends ComponentProps<typeof ChartFrame> {
  title: string;
  bars: (Dollars & { span: string })[];
  hrefOf: (span: string) => string;
}

export function DollarBars({ title, bars, hrefOf, ...frame }: Props) {
  const router = useRouter();
  return (
    <BarChart {...CHART} aria-label={title} data={bars}>
      <ChartFrame {...frame} />
      {SERIES.map(({ key, name, colour }) => (
        <Bar
          key={key}
          dataKey={key}
          name={name}
          fill={colour}
          stackId="dollars"
          maxBarSize={40}
          cursor="pointer"
          onClick={({ payload }: { payload?: { span: string } }) => payload && router.push(hrefOf(payload.span))}
          isAnimationActive={false}
        />
      ))}
    </BarChart>
  );
}
