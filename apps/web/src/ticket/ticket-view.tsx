import type { Ticket } from '@capstan/api/contract/tickets';
import type { TicketStep } from '@capstan/api/contract/timeline';
import clsx from 'clsx';
import { Maximize2, Minimize2 } from 'lucide-react';
import { useEffect, useMemo, useRef } from 'react';
import { IssueFlags } from '@/forge/issue-flags';
import { WaitsFor } from '@/forge/waits-for';
import { useKeys } from '@/hooks/use-keys';
import { useUrlState } from '@/hooks/use-url-state';
import { LikelyCost } from '@/spend/likely-cost';
import { TicketCalls } from '@/spend/ticket-calls';
import { IconButton } from '@/ui/button';
import { Card, Pane, Section } from '@/ui/page';
import { Empty } from '@/ui/states';
import { Tabs } from '@/ui/tabs';
import { Brief } from './brief';
import { Caps } from './caps';
import { CodePanel } from './code-panel';
import { DecisionLog } from './decision-log';
import { DesignPanel } from './design-panel';
import { EvidencePanel } from './evidence-panel';
import { Heading } from './heading';
import { RoundInspector } from './inspector/round-inspector';
import { StepInspector } from './inspector/step-inspector';
import { Panel } from './panel';
import { PullRequestPanel } from './pull-request-panel';
import { rowsOf, selectedRow, type Row } from './timeline/rows';
import { Timeline } from './timeline/timeline';
import { BlockersLegend } from './timeline/verdict';

export function TicketView({ ticket, steps }: { ticket: Ticket; steps: TicketStep[] }) {
  const [url, update] = useUrlState({ at: '', tab: 'inspector', wide: '' });
  const rows = useMemo(() => rowsOf(ticket.rounds, steps), [ticket.rounds, steps]);
  const selected = selectedRow(rows, url.at);

  const tabs = [
    { value: 'inspector', label: 'Inspector', content: <Inspector ticket={ticket} row={selected} /> },
    { value: 'design', label: 'Design', content: <DesignPanel ticket={ticket} /> },
    { value: 'code', label: 'Code', content: <CodePanel ticket={ticket} /> },
    { value: 'evidence', label: 'Evidence', content: <EvidencePanel ticket={ticket} /> },
    { value: 'decisions', label: 'Decisions', content: <DecisionLog ticketId={ticket.id} /> },
    {
      value: 'calls',
      label: 'Calls',
      content: (
        <Panel>
          <TicketCalls ticketId={ticket.id} />
        </Panel>
      ),
    },
    { value: 'pull-request', label: 'Pull request', content: <PullRequestPanel ticket={ticket} /> },
  ];
  const details = useRef<HTMLDivElement>(null);
  // A link to a tab opens on that tab, also on a narrow screen.
  const linkedToTab = useRef(url.tab !== 'inspector');
  useEffect(() => {
    if (linkedToTab.current) details.current?.scrollIntoView({ block: 'start' });
  }, []);
  function inspect({ kind, key }: Row) {
    update({ at: key, tab: 'inspector' });
    // On a narrow screen the inspector is below. A round opens in place instead.
    if (kind === 'step') details.current?.scrollIntoView({ block: 'nearest' });
  }
  const toggleWide = () => update({ wide: url.wide ? '' : 'true' });
  useKeys({ f: toggleWide, ...Object.fromEntries(tabs.map(({ value }, i) => [i + 1, () => update({ tab: value })])) });

  return (
    <div className="flex flex-1 max-xl:flex-col xl:min-h-0">
      <Pane label="Overview" className={clsx('shrink-0 xl:w-[55%] xl:max-w-4xl xl:border-r', url.wide && 'xl:hidden')}>
        <div className="flex flex-col gap-5 p-4 md:p-5">
          <Heading ticket={ticket} />
          <IssueFlags ticket={ticket} />
          <Caps ticket={ticket} />
          <Section title="Timeline" actions={<BlockersLegend />}>
            {rows.length > 0 ? (
              <Timeline rows={rows} selected={selected} onSelect={inspect} />
            ) : (
              <Card>
                <Empty title="Nothing has run yet">
                  {ticket.status === 'draft' && (
                    <>
                      A draft costs nothing until it is queued. <LikelyCost repositoryId={ticket.repository.id} />
                    </>
                  )}
                </Empty>
              </Card>
            )}
          </Section>
          <WaitsFor ticket={ticket} />
          <Brief ticket={ticket} />
        </div>
      </Pane>
      <div ref={details} className="relative flex min-w-0 flex-1 max-xl:min-h-[80dvh] max-xl:flex-none max-xl:border-t">
        <Tabs label="Details" value={url.tab} tabs={tabs} onChange={(tab) => update({ tab })} />
        <IconButton
          label={url.wide ? 'Show the timeline' : 'Widen this panel'}
          className="absolute top-1.5 right-1 bg-surface max-xl:hidden"
          onClick={toggleWide}
        >
          {url.wide ? <Minimize2 /> : <Maximize2 />}
        </IconButton>
      </div>
    </div>
  );
}

function Inspector({ ticket, row }: { ticket: Ticket; row: Row | undefined }) {
  if (!row) return <Empty title="Nothing to inspect yet">Each round and turn will open here.</Empty>;
  return row.kind === 'round' ? (
    <RoundInspector key={row.key} ticketId={ticket.id} round={row.round} />
  ) : (
    <StepInspector key={row.key} ticket={ticket} step={row.step} />
  );
}
