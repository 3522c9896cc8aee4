// What is shown in place of content: it is coming, there is none, or it could not be had.
import type { UseQueryResult } from '@tanstack/react-query';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { ApiError, ConnectionError } from '../../client/index.ts';
import { messageOf } from '../../model/problem.ts';
import { codeOf, isUnauthenticated, remedyIn } from '../data/api.ts';
import { Button } from './button.tsx';
import { Note } from './note.tsx';
import { Prose } from './time.tsx';

const REPLACED =
  'Another deployment has this name now, and nothing was done to it. Close this, and look again.';

export function Loading() {
  return (
    <div className="skeleton" role="status" aria-label="Loading">
      <span />
      <span />
      <span />
    </div>
  );
}

export function Empty({
  icon: Icon,
  title,
  children,
}: {
  icon: LucideIcon;
  title: string;
  children?: ReactNode;
}) {
  return (
    <div className="card empty">
      <Icon />
      <h2>{title}</h2>
      {children}
    </div>
  );
}

function headlineOf(error: unknown): string {
  if (error instanceof ApiError) return error.problem.title;
  return error instanceof ConnectionError ? 'Tenure cannot be reached' : 'That did not work';
}

export function ErrorNote({ error, detail, retry }: { error: unknown; detail?: string; retry?: () => void }) {
  if (isUnauthenticated(error))
    return (
      <Note
        tone="danger"
        title="Your sign-in has ended"
        isAlert
        actions={<Button onClick={() => location.reload()}>Sign in again</Button>}
      />
    );
  return (
    <Note
      tone="danger"
      title={headlineOf(error)}
      isAlert
      actions={retry && <Button onClick={retry}>Try again</Button>}
    >
      <Prose
        text={codeOf(error) === 'precondition-failed' ? REPLACED : (detail ?? messageOf(error))}
        remedy={remedyIn(error)}
      />
    </Note>
  );
}

/** What was read before stays on the screen when reading it again fails, under a note that says so. */
export function Loaded<Data>({
  query,
  children,
}: {
  query: UseQueryResult<Data>;
  children: (data: Data) => ReactNode;
}) {
  const { data, error, refetch } = query;
  const staleness = data === undefined ? '' : ' What is shown may be out of date.';
  return (
    <>
      {error && <ErrorNote error={error} detail={error.message + staleness} retry={() => void refetch()} />}
      {data === undefined ? !error && <Loading /> : children(data)}
    </>
  );
}
