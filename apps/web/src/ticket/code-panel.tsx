import type { Ticket } from '@capstan/api/contract/tickets';
import { getCodeDiff } from '@capstan/api/contract/timeline';
import { useQuery } from '@tanstack/react-query';
import { api } from '@/api/client';
import { CodeDiff } from '@/diff/code-diff';
import { filesOfPatch } from '@/diff/lines';
import type { ShownFinding } from '@/findings/finding';
import { useUrlState } from '@/hooks/use-url-state';
import { Code } from '@/ui/code';
import { Empty, Loaded } from '@/ui/states';
import { Panel } from './panel';
import { useRound } from './queries';
import { RoundSelect } from './round-select';
import { roundKey } from './timeline/rows';

const NONE: ShownFinding[] = [];

export function CodePanel({ ticket }: { ticket: Ticket }) {
  const [url, update] = useUrlState({ code: '' });
  const rounds = ticket.rounds.filter(({ commit }) => commit);
  const round = rounds.find((each) => roundKey(each) === url.code) ?? rounds.at(-1);
  // A finding's line numbers are those of the commit that was reviewed, so both come from one round.
  const findings = useRound(ticket.id, round).data?.findings ?? NONE;
  const diff = useQuery({
    // A commit's diff never changes, and can be too large to fetch again with each event.
    queryKey: ['diff', ticket.id, round?.commit],
    queryFn: async () =>
      filesOfPatch((await api(getCodeDiff, { params: { id: ticket.id }, query: { round: round?.number } })).patch),
    staleTime: 'static',
    enabled: !!round,
  });
  if (!round?.commit) return <Empty title="No code yet">The change shows here once a coder has submitted it.</Empty>;
  return (
    <Panel
      heading={
        <>
          <RoundSelect
            label="Code to show"
            none="Latest code"
            rounds={rounds}
            value={url.code}
            onChange={(code) => update({ code })}
          />
          <Code>{round.commit.slice(0, 7)}</Code>
          <span className="text-muted">against {ticket.evidence.base?.branch}</span>
        </>
      }
    >
      <Loaded query={diff}>{(files) => <CodeDiff files={files} findings={findings} />}</Loaded>
    </Panel>
  );
}
