import { plural } from '@capstan/core/plural';
import type { BulkResult } from '@capstan/api/contract/fields';
import { toast } from '@/ui/toast';

const FAILURES_NAMED = 3;

export function reportBulk({ done, failed }: BulkResult, noun: string) {
  if (done.length > 1) toast.done(`Done for ${plural(done.length, noun)}.`);
  if (failed.length === 0) return;
  const reasons = failed.slice(0, FAILURES_NAMED).map(({ id, message }) => `#${id}: ${message}`);
  toast.error([`Not done for ${plural(failed.length, noun)}.`, ...reasons].join('\n'));
}
