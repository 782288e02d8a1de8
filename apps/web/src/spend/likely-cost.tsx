import { plural } from '@capstan/core/plural';
import { getLikelyCost } from '@capstan/api/contract/spend';
import type { Action, Reason } from '@capstan/core';
import { useRead } from '@/api/client';
import { usd } from '@capstan/core/money/display';

interface Props {
  repositoryId: string;
  /** Given for the further cost of overriding a stop. Left out for a new ticket. */
  reason?: Reason;
  action?: Action;
}

/** One line of text, from the repository's own history. */
export function LikelyCost({ repositoryId, reason, action }: Props) {
  const { data } = useRead(['repository'], getLikelyCost, { params: { id: repositoryId }, query: { reason, action } });
  if (!data) return null;
  const { range, samples } = data;
  const name = reason ? 'Likely cost to finish' : 'Likely cost';
  if (!range) return <span className="text-muted">{name}: too little history in this repository.</span>;
  return (
    <span className="text-muted">
      {name}:{' '}
      <span className="text-ink tabular-nums">
        {usd(range.lowUsd)} to {usd(range.highUsd)}
      </span>
      , typically {usd(range.medianUsd)}, from {plural(samples, reason ? 'such override' : 'ticket')} in this
      repository.
    </span>
  );
}
