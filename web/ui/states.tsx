// What is shown in place of content: it is coming, there is none, or it could not be had.
import type { UseQueryResult } from '@tanstack/react-query';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { ConnectionError } from '../../client/index.ts';
import { messageOf } from '../../model/problem.ts';
import { isUnauthenticated, problemIn, remedyIn } from '../data/api.ts';
import { problemText, problemTitle } from '../words/advice.ts';
import { pageFor } from '../words/remedies.ts';
import { Button } from './button.tsx';
import { Note } from './note.tsx';
import { Prose } from './time.tsx';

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
  const problem = problemIn(error);
  if (problem) return problemTitle(problem);
  return error instanceof ConnectionError ? 'Tenure cannot be reached' : 'That did not work';
}

export function errorText(error: unknown): string {
  const problem = problemIn(error);
  return problem ? problemText(problem) : messageOf(error);
}

export function ErrorNote({ error, detail, retry }: { error: unknown; detail?: string; retry?: () => void }) {
  const [here] = useLocation();
  const remedy = remedyIn(error);
  const page = remedy && pageFor(remedy);
  const elsewhere = page && page.href !== here && (
    <Link href={page.href} className="button">
      {page.text}
    </Link>
  );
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
      actions={elsewhere || (retry && <Button onClick={retry}>Try again</Button>)}
    >
      <Prose text={detail ?? errorText(error)} remedy={remedy} />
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
      {error && (
        <ErrorNote error={error} detail={errorText(error) + staleness} retry={() => void refetch()} />
      )}
      {data === undefined ? !error && <Loading /> : children(data)}
    </>
  );
}
