import { ChevronLeft, ChevronRight } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Button } from './button';

interface PagerProps {
  /** Each is absent where there is no such page. */
  onPrevious?: (() => void) | false;
  onNext?: (() => void) | false;
}

export function Pager({ onPrevious, onNext }: PagerProps) {
  if (!onPrevious && !onNext) return null;
  return (
    <div
      className="flex shrink-0 justify-center gap-2 p-2"
      onClick={({ currentTarget }) => showTop(currentTarget.parentElement)}
    >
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

/** The buttons are at the foot of a list, and the new page is read from its head. */
function showTop(list: Element | null) {
  if (list && list.getBoundingClientRect().top < 0) list.scrollIntoView();
}

export const PAGE_SIZE = 25;

/** Pages a list that arrived whole, as part of something else. */
export function Paged<Item>({
  items,
  children,
}: {
  items: Item[];
  children: (item: Item, index: number) => ReactNode;
}) {
  const [chosen, setStart] = useState(0);
  const start = chosen < items.length ? chosen : 0;
  const end = start + PAGE_SIZE;
  return (
    <>
      {items.slice(start, end).map((item, i) => children(item, start + i))}
      <Pager
        onPrevious={start > 0 && (() => setStart(start - PAGE_SIZE))}
        onNext={end < items.length && (() => setStart(end))}
      />
    </>
  );
}
