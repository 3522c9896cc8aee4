// What a person has asked for is followed in a corner of every page, until they have seen how it ended.
import { useQuery } from '@tanstack/react-query';
import { X } from 'lucide-react';
import { createContext, type ReactNode, use, useCallback, useEffect, useState } from 'react';
import { Link, useLocation } from 'wouter';
import type { Operation } from '../../client/index.ts';
import { pages } from '../../model/web-console.ts';
import { readAgain } from '../data/api.ts';
import { operationQuery } from '../data/queries.ts';
import { Button } from '../ui/button.tsx';
import { Status } from '../ui/badge.tsx';
import { Prose } from '../ui/time.tsx';
import { subjectOf, titleOf } from '../words/names.ts';

const SUCCESS_SHOWN_MS = 6000;
const MOST_SHOWN = 3;

const FollowContext = createContext<(operation: Operation) => void>(() => undefined);

export const useFollow = () => use(FollowContext);

export function Following({ children }: { children: ReactNode }) {
  const [followed, setFollowed] = useState<Operation[]>([]);
  const [path] = useLocation();
  const drop = useCallback((id: string) => setFollowed((all) => all.filter((other) => other.id !== id)), []);
  const follow = useCallback((operation: Operation) => {
    setFollowed((all) => [...all.filter(({ id }) => id !== operation.id), operation].slice(-MOST_SHOWN));
    readAgain();
  }, []);

  return (
    <FollowContext value={follow}>
      {children}
      <div className="toasts" role="status" aria-label="Your requests">
        {followed
          .filter(({ id }) => pages.operation(id) !== path)
          .map((operation) => (
            <Toast key={operation.id} accepted={operation} drop={drop} />
          ))}
      </div>
    </FollowContext>
  );
}

function Toast({ accepted, drop }: { accepted: Operation; drop: (id: string) => void }) {
  const { id, action, deployment, status, done, error, warnings, waitingFor } =
    useQuery(operationQuery(accepted.id)).data ?? accepted;
  const isPlainSuccess = status === 'succeeded' && warnings.length === 0;
  const trouble = error ?? warnings[0];
  const remark = trouble?.detail ?? (status === 'awaiting-approval' && `Waiting for ${waitingFor ?? ''}.`);
  useEffect(() => {
    if (done) readAgain();
    if (!isPlainSuccess) return;
    const timer = setTimeout(drop, SUCCESS_SHOWN_MS, id);
    return () => clearTimeout(timer);
  }, [id, isPlainSuccess, done, drop]);

  return (
    <div className="toast">
      <div>
        <Link href={pages.operation(id)}>
          {titleOf(action)}: {subjectOf(deployment)}
        </Link>
        {remark && (
          <p className="muted clamped">
            <Prose text={remark} remedy={trouble?.remedy} />
          </p>
        )}
      </div>
      <Status is={status} />
      <Button look="quiet" icon={X} label="Dismiss" onClick={() => drop(id)} />
    </div>
  );
}
