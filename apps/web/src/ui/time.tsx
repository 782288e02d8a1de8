import { age, dateTime } from '@/format/time';
import { useNow } from '@/hooks/use-now';

export function Age({ at }: { at: string }) {
  const now = useNow(30_000);
  return (
    <time dateTime={at} title={dateTime(at)} className="whitespace-nowrap text-muted tabular-nums">
      {age(now - Date.parse(at))}
    </time>
  );
}
