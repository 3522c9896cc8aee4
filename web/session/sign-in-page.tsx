import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useEffect } from 'react';
import type { SignIn } from '../../model/sign-in.ts';
import { codeOf } from '../data/api.ts';
import { Button } from '../ui/button.tsx';
import { Note } from '../ui/note.tsx';
import { ErrorNote, Loaded } from '../ui/states.tsx';
import { ICON } from './base.ts';
import { goToProvider, signInSettings } from './login.ts';
import { hasLeft, tellProvider, untold } from './sign-out.ts';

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
          {(loaded) => (
            <>
              {untold.get() && <SigningOut settings={loaded} />}
              <ToProvider issuer={loaded.issuer} goesAtOnce={!failure && !hasLeft.get() && !untold.get()} />
            </>
          )}
        </Loaded>
      )}
    </Doorstep>
  );
}

function SigningOut({ settings }: { settings: SignIn }) {
  const { mutate: tell, isPending, isError } = useMutation({ mutationFn: tellProvider });
  useEffect(() => tell(settings), [settings, tell]);
  const { host } = new URL(settings.issuer);
  if (!isError) return isPending && <Note tone="info" title={`Signing you out at ${host} too`} />;
  return (
    <Note
      tone="warning"
      title={`You may still be signed in at ${host}`}
      isAlert
      actions={<Button onClick={() => tell(settings)}>Try again</Button>}
    >
      You are signed out of Tenure, but that provider did not confirm it. On a shared computer, close the
      browser.
    </Note>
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
