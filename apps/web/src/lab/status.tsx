import type { ExperimentSummary } from '@capstan/api/contract/experiments';
import { label } from '@/format/words';
import { Badge } from '@/ui/badge';

const TONES = { running: 'accent', stopping: 'warn', stopped: 'warn', finished: 'good' } as const;

export function ExperimentStatus({ status }: Pick<ExperimentSummary, 'status'>) {
  return <Badge tone={TONES[status]}>{label(status)}</Badge>;
}
