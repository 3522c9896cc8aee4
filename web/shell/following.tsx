// What a person has asked for is followed in a corner of every page, until they have seen how it ended.
import { createContext, type ReactNode, use, useCallback, useEffect, useState } from 'react';
import type { Operation } from '../../client/index.ts';
import { cache, readAgain } from '../data/api.ts';
import { operationQuery } from '../data/queries.ts';
import { useMe } from '../session/me.ts';
import { stored } from '../session/stored.ts';
import { headingOf } from '../words/names.ts';
import { BulkToast, OperationToast, RolloutToast } from './toasts.tsx';

/** Only enough to name it and read it again, since this is stored to outlive a reload. */
export type Followed = { id: string; title: string } & (
  | { kind: 'operation'; confirmation?: string }
  | { kind: 'bulk'; operationIds: string[] }
  | { kind: 'rollout' }
);

const FollowContext = createContext<(followed: Followed) => void>(() => undefined);

/** What is followed already under that id is replaced. */
export const useFollowAny = () => use(FollowContext);

export function useFollow() {
  const follow = useFollowAny();
  return (operation: Operation, confirmation?: string) => {
    const { id } = operation;
    cache.setQueryData(operationQuery(id).queryKey, operation);
    follow({ kind: 'operation', id, title: headingOf(operation), confirmation });
    readAgain();
  };
}

export function Following({ children }: { children: ReactNode }) {
  const { principal } = useMe();
  const [saved] = useState(() => stored<Followed[]>(sessionStorage, `following.${principal}`));
  const [all, setAll] = useState(() => saved.get() ?? []);
  useEffect(() => saved.set(all), [saved, all]);
  const drop = useCallback((id: string) => setAll((last) => last.filter((other) => other.id !== id)), []);
  const follow = useCallback(
    (followed: Followed) => setAll((last) => [followed, ...last.filter(({ id }) => id !== followed.id)]),
    [],
  );

  return (
    <FollowContext value={follow}>
      {children}
      <div className="toasts" role="status" aria-label="Your requests">
        {all.map((followed) => {
          if (followed.kind === 'bulk') return <BulkToast key={followed.id} {...followed} drop={drop} />;
          const Toast = followed.kind === 'rollout' ? RolloutToast : OperationToast;
          return <Toast key={followed.id} {...followed} drop={drop} />;
        })}
      </div>
    </FollowContext>
  );
}
