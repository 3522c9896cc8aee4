import { useQuery } from '@tanstack/react-query';
import { X } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { Link, useLocation } from 'wouter';
import { rolloutProgress } from '../../client/wording.ts';
import { pages } from '../../model/web-console.ts';
import { readAgain } from '../data/api.ts';
import { bulkQuery, isDealtWith, isTrouble } from '../data/outcomes.ts';
import { operationQuery, rolloutQuery } from '../data/queries.ts';
import { useMe } from '../session/me.ts';
import { OperationStatus, Status } from '../ui/badge.tsx';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Outcomes, Remark, tallyOf } from '../ui/outcomes.tsx';
import { errorText } from '../ui/states.tsx';

const SUCCESS_SHOWN_MS = 6000;

interface Props {
  id: string;
  title: string;
  drop: (id: string) => void;
}

interface ToastProps extends Pick<Props, 'id' | 'drop'> {
  /** Work that is `open` or has ended in `trouble` stays until it is dismissed. */
  state: 'open' | 'trouble' | 'over';
  /** Its own page says the same. */
  isHidden?: boolean;
  /** Why it could not be read. */
  error: Error | null;
  status?: ReactNode;
  children: ReactNode;
}

function Toast({ id, drop, state, isHidden, error, status, children }: ToastProps) {
  useEffect(() => {
    if (state !== 'open') readAgain();
    if (state !== 'over') return;
    const timer = setTimeout(drop, SUCCESS_SHOWN_MS, id);
    return () => clearTimeout(timer);
  }, [id, state, drop]);
  if (isHidden) return null;
  return (
    <div className={`toast ${state}`}>
      <div>
        {children}
        {error && <p className="muted clamped">{errorText(error)}</p>}
      </div>
      <div>{status}</div>
      <Button look="quiet" icon={X} label="Dismiss" onClick={() => drop(id)} />
    </div>
  );
}

export function OperationToast({ id, title, confirmation, drop }: Props & { confirmation?: string }) {
  const [[path], { principal }] = [useLocation(), useMe()];
  const { data: operation, error } = useQuery(operationQuery(id));
  // To the approver who rejected it, that is no failure.
  const isTurnedDown = operation?.status === 'rejected' && operation.requestedBy !== principal;
  const ending = operation && isTrouble(operation) && !isTurnedDown ? 'trouble' : 'over';
  const isOnItsPage = path === pages.operation(id);
  return (
    <Toast
      {...{ id, drop, error }}
      state={operation?.done ? ending : 'open'}
      isHidden={(isOnItsPage && !confirmation) || (operation && isDealtWith(operation))}
      status={operation && <OperationStatus of={operation} />}
    >
      <Link href={pages.operation(id)}>{title}</Link>
      {confirmation && <p>{confirmation}</p>}
      {operation && !isTurnedDown && !isOnItsPage && <Remark on={operation} isShort />}
    </Toast>
  );
}

export function BulkToast({ id, title, operationIds, drop }: Props & { operationIds: string[] }) {
  const { data: operations = [], error } = useQuery(bulkQuery(id, operationIds));
  const [isOpen, setOpen] = useState(false);
  const close = () => setOpen(false);
  const hasEnded = operations.filter(({ done }) => done).length === operationIds.length;
  const state = operations.some(isTrouble) ? 'trouble' : hasEnded && !isOpen ? 'over' : 'open';
  return (
    <Toast {...{ id, drop, error, state }} status={<Button onClick={() => setOpen(true)}>Details</Button>}>
      <strong>{title}</strong>
      <p className="muted">{tallyOf(operations, operationIds.length)}</p>
      {isOpen && (
        <Dialog title={title} close={close}>
          <Outcomes of={operations} total={operationIds.length} leave={close} />
          <div className="buttons trailing">
            <Button onClick={close}>Close</Button>
          </div>
        </Dialog>
      )}
    </Toast>
  );
}

export function RolloutToast({ id, title, drop }: Props) {
  const [path] = useLocation();
  const { data: rollout, error } = useQuery(rolloutQuery(id, 1));
  const status = rollout?.status;
  const isOver = status === 'succeeded' || status === 'cancelled';
  return (
    <Toast
      {...{ id, drop, error }}
      state={status === 'halted' || status === 'failed' ? 'trouble' : isOver ? 'over' : 'open'}
      isHidden={path === pages.rollout(id)}
      status={status && <Status is={status} />}
    >
      <Link href={pages.rollout(id)}>{title}</Link>
      {rollout && <p className="muted">{rolloutProgress(rollout)}</p>}
    </Toast>
  );
}
