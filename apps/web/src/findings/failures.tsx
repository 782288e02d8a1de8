import type { GateFailure, TestCounts } from '@capstan/core';
import { count } from '@/format/quantity';
import { label } from '@/format/words';
import { Badge } from '@/ui/badge';
import { Output } from '@/ui/code';
import { Disclosure } from '@/ui/disclosure';
import { Paged } from '@/ui/pager';

export function Failures({ failures }: { failures: GateFailure[] }) {
  return (
    <Paged items={failures}>
      {(failure, i) => (
        <Disclosure
          key={i}
          startOpen={i < 2}
          summary={
            <>
              <Badge tone="bad">{label(failure.gate)}</Badge>
              <span className="min-w-0 flex-1 py-1 wrap-anywhere">{failure.name}</span>
              {failure.emptySignal && (
                <Badge tone="warn" title="The runner said nothing to act on, so the failing source lines stand in">
                  Empty signal
                </Badge>
              )}
            </>
          }
        >
          {failure.location && <p className="font-mono text-xs text-muted wrap-anywhere">{failure.location}</p>}
          <Output>{failure.detail}</Output>
        </Disclosure>
      )}
    </Paged>
  );
}

export function testCounts({ passed, failed, skipped }: TestCounts): string {
  return [`${count(passed)} passed`, failed && `${count(failed)} failed`, skipped && `${count(skipped)} skipped`]
    .filter(Boolean)
    .join(', ');
}
