import type { GateReport } from '@capstan/core';
import { count } from '@/format/quantity';
import { duration } from '@/format/time';
import { Badge } from '@/ui/badge';
import { Disclosure } from '@/ui/disclosure';
import { Paged } from '@/ui/pager';
import { Failures, testCounts } from './failures';

export function GateResults({ report }: { report: GateReport }) {
  const { failures, counts } = report;
  return (
    <div className="flex flex-col gap-1">
      <p className="mb-1 flex flex-wrap items-center gap-2">
        {failures.length > 0 ? <Badge tone="bad">Failed</Badge> : <Badge tone="good">Passed</Badge>}
        {counts ? testCounts(counts) : 'No result for each test'}
        <span className="text-muted">
          in {duration(report.durationMs)}
          {report.scope === 'quick' && ', by the quick command'}
        </span>
      </p>
      <Failures failures={failures} />
      <Names title="Failing on the base too, so not blamed on this change" names={report.inherited} />
      <Names title="Flaky: failed, then passed" names={report.flaky} />
      <Names title="Ran on the base, now gone or skipped" names={report.missing} />
    </div>
  );
}

/** Tests or paths, under what they have in common. Nothing when there are none. */
export function Names({ title, names }: { title: string; names: string[] }) {
  if (names.length === 0) return null;
  return (
    <Disclosure
      startOpen={names.length <= 5}
      summary={
        <>
          <span className="py-1">{title}</span>
          <Badge>{count(names.length)}</Badge>
        </>
      }
    >
      <Paged items={names}>
        {(name, i) => (
          <p key={i} className="font-mono text-xs wrap-anywhere">
            {name}
          </p>
        )}
      </Paged>
    </Disclosure>
  );
}
