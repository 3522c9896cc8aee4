import { ChevronLeft, ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button } from './button.tsx';

/** A page number that is out of range gives the nearest page. */
export function pageOf<Item>(all: Item[], asked: number, size: number) {
  const last = Math.max(1, Math.ceil(all.length / size));
  const number = Math.min(Math.max(1, Math.trunc(asked) || 1), last);
  const skipped = (number - 1) * size;
  return { items: all.slice(skipped, skipped + size), number, last, skipped, total: all.length };
}

interface PagerProps {
  /** The total of a list that is read a page at a time may not be known. */
  page: Omit<ReturnType<typeof pageOf>, 'total'> & { total?: number };
  of: string;
  turnTo: (number: number) => void;
}

export function Pager({ page: { items, number, last, skipped, total }, of: noun, turnTo }: PagerProps) {
  if (last === 1) return null;
  return (
    <div className="pager">
      <span className="muted">
        {(skipped + 1).toLocaleString()}–{(skipped + items.length).toLocaleString()}
        {total !== undefined && ` of ${total.toLocaleString()}`}
      </span>
      <Button
        icon={ChevronLeft}
        label={`Previous ${noun}`}
        disabled={number === 1}
        onClick={() => turnTo(number - 1)}
      />
      <Button
        icon={ChevronRight}
        label={`Next ${noun}`}
        disabled={number === last}
        onClick={() => turnTo(number + 1)}
      />
    </div>
  );
}

interface PagedProps<Item> {
  items: Item[];
  size: number;
  of: string;
  children: (items: Item[]) => ReactNode;
}

export function Paged<Item>({ items, size, of, children }: PagedProps<Item>) {
  const [number, turnTo] = useState(1);
  const page = pageOf(items, number, size);
  return (
    <>
      {children(page.items)}
      <Pager page={page} of={of} turnTo={turnTo} />
    </>
  );
}
