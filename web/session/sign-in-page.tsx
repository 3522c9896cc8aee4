import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useEffect } from 'react';
import { codeOf } from '../data/api.ts';
import { Button } from '../ui/button.tsx';
import { Note } from '../ui/note.tsx';
import { ErrorNote, Loaded } from '../ui/states.tsx';
import { ICON } from './base.ts';
import { goToProvider, hasSignedOut, signInSettings } from './login.ts';

export function Doorstep({ children }: { children: ReactNode }) {
  return (
    <main className="doorstep">
      <div className="card stack">
        <img src={ICON} alt="" width="44" height="44" />
        <h1>Tenure</h1>
        {children}
      </div>
    </main>
  );
}

export function SignInPage({ failure }: { failure?: string }) {
  const settings = useQuery({ queryKey: ['sign-in'], queryFn: signInSettings, refetchInterval: false });
  return (
    <Doorstep>
      <p className="muted">What you have, why it is off, and when it goes.</p>
      {failure && (
        <Note tone="danger" title="You are not signed in" isAlert>
          {failure}
        </Note>
      )}
      {codeOf(settings.error) === 'not-found' ? (
        <p>
          To sign in, open the Console link that <code>npm start</code> or <code>tenure local</code> printed.
        </p>
      ) : (
        <Loaded query={settings}>
          {({ issuer }) => <ToProvider issuer={issuer} goesAtOnce={!failure && !hasSignedOut()} />}
        </Loaded>
      )}
    </Doorstep>
  );
}

/** Someone who follows a notice's link has asked for a page, and should not have to ask again. */
function ToProvider({ issuer, goesAtOnce }: { issuer: string; goesAtOnce: boolean }) {
  const { mutate: go, isPending, error } = useMutation({ mutationFn: goToProvider });
  useEffect(() => {
    if (goesAtOnce) go();
  }, [goesAtOnce, go]);
  return (
    <>
      {error && <ErrorNote error={error} />}
      <Button look="primary" isBusy={isPending} onClick={() => go()}>
        Sign in with {new URL(issuer).host}
      </Button>
    </>
  );
}
