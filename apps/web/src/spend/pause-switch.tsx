import { pauseSpending } from '@capstan/api/contract/budgets';
import { Pause, Play } from 'lucide-react';
import { useWrite } from '@/api/client';
import { useCan } from '@/api/session';
import { Button } from '@/ui/button';
import { toast } from '@/ui/toast';

export function PauseSwitch({ paused }: { paused: boolean }) {
  const pause = useWrite(pauseSpending, {
    onSuccess: () => toast.done(paused ? 'Spending has resumed.' : 'Spending is paused. Calls in flight will finish.'),
  });
  if (!useCan()(pauseSpending)) return null;
  return (
    <Button
      variant={paused ? 'primary' : 'secondary'}
      busy={pause.isPending}
      onClick={() => pause.mutate({ body: { paused: !paused } })}
    >
      {paused ? <Play /> : <Pause />}
      {paused ? 'Resume spending' : 'Pause spending'}
    </Button>
  );
}
