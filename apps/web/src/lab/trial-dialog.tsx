import { getTrial } from '@capstan/api/contract/experiments';
import { outcomeOf } from '@capstan/lab/reports/outcome';
import { useRead } from '@/api/client';
import { label } from '@/format/words';
import { ScriptedBadge } from '@/ui/badge';
import { Output } from '@/ui/code';
import { Dialog } from '@/ui/dialog';
import { Disclosure } from '@/ui/disclosure';
import { Link } from '@/ui/link';
import { Facts } from '@/ui/stat';
import { Loaded } from '@/ui/states';

export function TrialDialog({ id, number, onClose }: { id: string; number: string; onClose: () => void }) {
  const trial = useRead(['experiment'], getTrial, { params: { id, number } });
  return (
    <Dialog
      wide
      title={trial.data?.name ?? 'Trial'}
      description={trial.data?.scripted && <ScriptedBadge />}
      onClose={onClose}
    >
      <Loaded query={trial}>
        {({ result, replies }) => (
          <>
            <div className="whitespace-pre-line">
              <Facts facts={outcomeOf(result)} />
            </div>
            {result?.kind === 'replay' && (
              <Link href={`/tickets/${result.ticketId}`} className="link w-fit">
                Open the ticket
              </Link>
            )}
            <div>
              {replies.map(({ stage, round, question, text }) => (
                <Disclosure key={`${stage} ${round}`} summary={round > 1 ? `${label(stage)} ${round}` : label(stage)}>
                  <p className="text-xs text-muted">Asked</p>
                  <Output>{question}</Output>
                  <p className="text-xs text-muted">Answered</p>
                  <Output>{text}</Output>
                </Disclosure>
              ))}
            </div>
          </>
        )}
      </Loaded>
    </Dialog>
  );
}
