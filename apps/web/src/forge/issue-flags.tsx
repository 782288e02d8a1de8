import { getIssueFlags } from '@capstan/api/contract/forge';
import { useRead } from '@/api/client';
import { Notice } from '@/ui/notice';

/** Why a labelled issue was not queued. Shows nothing for any other ticket. */
export function IssueFlags({ ticket }: { ticket: { id: string; status: string; sourceUrl: string | null } }) {
  const enabled = ticket.status === 'draft' && ticket.sourceUrl !== null;
  const flags = useRead(['ticket', ticket.id], getIssueFlags, { params: { id: ticket.id } }, { enabled }).data?.flags;
  if (!enabled || !flags?.length) return null;
  return <Notice tone="warn">{[...flags, 'Compare this draft with its issue before you queue it.'].join('\n')}</Notice>;
}
