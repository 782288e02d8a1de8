import { acknowledgeFailures, type Repository, type RepositoryRow } from '@capstan/api/contract/repositories';
import { CircleCheck, CircleMinus, CircleX, LoaderCircle } from 'lucide-react';
import { useWrite } from '@/api/client';
import { useCan } from '@/api/session';
import { Failures } from '@/findings/failures';
import { dateTime, duration } from '@/format/time';
import { Badge } from '@/ui/badge';
import { Button } from '@/ui/button';
import { Notice } from '@/ui/notice';
import { Card } from '@/ui/page';

const TRIALS = { base: 'On the base', known_bad: 'A known-bad change', hang: 'A hang', feedback: 'Useful feedback' };

const OUTCOMES = {
  passed: <CircleCheck role="img" aria-label="Passed" className="text-good" />,
  failed: <CircleX role="img" aria-label="Failed" className="text-bad" />,
  skipped: <CircleMinus role="img" aria-label="Skipped" className="text-muted" />,
};

export function CheckBadge({ repository: { checking, ok } }: { repository: RepositoryRow }) {
  if (checking) return <Badge tone="accent">Checking</Badge>;
  if (ok === null) return <Badge>Not checked</Badge>;
  return ok ? <Badge tone="good">Ready</Badge> : <Badge tone="warn">Needs attention</Badge>;
}

export function CheckResult({ repository }: { repository: Repository }) {
  const { id, check, checking, checkedAt } = repository;
  const acknowledging = useWrite(acknowledgeFailures);
  const mayAcknowledge = useCan()(acknowledgeFailures);
  if (checking) {
    return (
      <Card className="p-3.5">
        <p role="status" className="flex items-center gap-2 text-muted">
          <LoaderCircle className="animate-spin" />
          Running its set-up and tests in the sandbox. No model is called.
        </p>
      </Card>
    );
  }
  if (!check || !checkedAt) return <Card className="p-3.5 text-muted">It has not been checked.</Card>;
  return (
    <>
      <Card className="divide-y">
        {check.trials.map(({ name, outcome, summary }) => (
          <div key={name} className="flex gap-x-3 px-3.5 py-2 max-md:flex-col">
            <span className="flex h-5 w-44 shrink-0 items-center gap-2 font-medium">
              {OUTCOMES[outcome]}
              {TRIALS[name]}
            </span>
            <span className="min-w-0 whitespace-pre-line text-muted wrap-anywhere">{summary}</span>
          </div>
        ))}
        <p className="bg-subtle px-3.5 py-2 text-xs text-muted">
          Checked {dateTime(checkedAt)}
          {check.commit && `, at ${check.commit.slice(0, 7)}, in ${duration(check.durationMs)}`}.
        </p>
      </Card>
      {check.needsAcknowledgement && (
        <Notice
          tone="warn"
          action={
            mayAcknowledge && (
              <Button busy={acknowledging.isPending} onClick={() => acknowledging.mutate({ params: { id } })}>
                Acknowledge
              </Button>
            )
          }
        >
          So many tests fail on the base that no ticket will start until someone acknowledges them. They will then not
          be blamed on a change.
        </Notice>
      )}
      <Failures failures={check.failures} />
    </>
  );
}
