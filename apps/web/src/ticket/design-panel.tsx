import type { Ticket } from '@capstan/api/contract/tickets';
import { useMemo } from 'react';
import { DiffLines } from '@/diff/diff-lines';
import { linesBetween } from '@/diff/lines';
import { useUrlState } from '@/hooks/use-url-state';
import { Markdown } from '@/ui/markdown';
import { Card } from '@/ui/page';
import { Empty, Loaded } from '@/ui/states';
import { Panel } from './panel';
import { useRound } from './queries';
import { RoundSelect } from './round-select';
import { roundKey } from './timeline/rows';

export function DesignPanel({ ticket }: { ticket: Ticket }) {
  const [url, update] = useUrlState({ design: '', against: '' });
  const rounds = ticket.rounds.filter(({ designBytes }) => designBytes !== null);
  const named = (key: string) => rounds.find((round) => roundKey(round) === key);
  const [shown, against] = [named(url.design), named(url.against)];
  const shownRound = useRound(ticket.id, shown);
  const againstRound = useRound(ticket.id, against);
  const living = ticket.design;
  if (living === null) return <Empty title="No design yet">The planner writes the first one.</Empty>;

  const view = (document: string) =>
    against ? (
      <Loaded query={againstRound}>{(old) => <Changes before={old.document ?? ''} after={document} />}</Loaded>
    ) : (
      <Markdown>{document}</Markdown>
    );
  return (
    <Panel
      heading={
        <>
          <RoundSelect
            label="Design to show"
            none="Current design"
            rounds={rounds}
            value={url.design}
            onChange={(design) => update({ design })}
          />
          <span className="text-muted">compared with</span>
          <RoundSelect
            label="Compare with"
            none="Nothing"
            rounds={rounds}
            value={url.against}
            onChange={(key) => update({ against: key })}
          />
        </>
      }
    >
      {shown ? <Loaded query={shownRound}>{({ document }) => view(document ?? '')}</Loaded> : view(living)}
    </Panel>
  );
}

function Changes({ before, after }: { before: string; after: string }) {
  const lines = useMemo(() => linesBetween(before, after), [before, after]);
  if (lines.length === 0) return <Empty title="The two are the same" />;
  return (
    <Card>
      <DiffLines lines={lines} />
    </Card>
  );
}
