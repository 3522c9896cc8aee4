import { Link } from 'wouter';
import type { Operation } from '../../client/index.ts';
import { pages } from '../../model/web-console.ts';
import { isTrouble } from '../data/outcomes.ts';
import { problemText } from '../words/advice.ts';
import { OperationStatus } from './badge.tsx';
import { Paged } from './pager.tsx';
import { Prose } from './time.tsx';

/** Such as "2 succeeded, 1 failed, 4 under way". What has not been read yet counts as under way. */
export function tallyOf(operations: Operation[], total: number): string {
  const count = (wanted: Operation['status']) => operations.filter(({ status }) => status === wanted).length;
  const counts = (['succeeded', 'failed', 'cancelled', 'rejected', 'awaiting-approval'] as const).map(
    (status) => [count(status), status.replace('-', ' ')] as const,
  );
  const rest = total - counts.reduce((sum, [number]) => sum + number, 0);
  return [...counts, [rest, 'under way'] as const]
    .filter(([number]) => number > 0)
    .map((pair) => pair.join(' '))
    .join(', ');
}

/** What went wrong with an operation, or who it waits for. */
export function Remark({ on: operation, isShort }: { on: Operation; isShort?: boolean }) {
  const { status, error, warnings, waitingFor } = operation;
  const waits = status === 'awaiting-approval' && `Waiting for ${waitingFor ?? ''}.`;
  const text = error ? problemText(error) : (warnings[0]?.detail ?? waits);
  return (
    text && (
      <p className={isShort ? 'muted clamped' : 'muted'}>
        <Prose text={text} remedy={(error ?? warnings[0])?.remedy} />
      </p>
    )
  );
}

/** A line for each operation of a bulk action, with what went wrong first. */
export function Outcomes({
  of: operations,
  total,
  leave,
}: {
  of: Operation[];
  total: number;
  leave: () => void;
}) {
  return (
    <>
      <strong role="status">{tallyOf(operations, total)}</strong>
      <Paged items={operations.toSorted((a, b) => +isTrouble(b) - +isTrouble(a))} size={10} of="operations">
        {(shown) => (
          <ul className="outcomes" aria-label="Outcomes">
            {shown.map((operation) => (
              <li key={operation.id}>
                <div>
                  <Link href={pages.operation(operation.id)} onClick={leave}>
                    {operation.deployment}
                  </Link>
                  <Remark on={operation} />
                </div>
                <OperationStatus of={operation} />
              </li>
            ))}
          </ul>
        )}
      </Paged>
    </>
  );
}
