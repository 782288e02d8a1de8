import { ChevronLeft, ChevronRight } from 'lucide-react';
import { Button } from './button';

interface PagerProps {
  /** Each is absent where there is no such page. */
  onPrevious?: (() => void) | false;
  onNext?: (() => void) | false;
}

export function Pager({ onPrevious, onNext }: PagerProps) {
  if (!onPrevious && !onNext) return null;
  return (
    <div className="flex shrink-0 justify-center gap-2 p-2">
      <Button variant="ghost" disabled={!onPrevious} onClick={onPrevious || undefined}>
        <ChevronLeft />
        Previous
      </Button>
      <Button variant="ghost" disabled={!onNext} onClick={onNext || undefined}>
        Next
        <ChevronRight />
      </Button>
    </div>
  );
}
