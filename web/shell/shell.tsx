import { CircleUser } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { Link, useLocation } from 'wouter';
import { ICON } from '../session/base.ts';
import { useMe } from '../session/me.ts';
import { signOut } from '../session/sign-out.ts';
import { Menu } from '../ui/menu.tsx';
import { CrashBarrier } from './crash-barrier.tsx';
import { Following } from './following.tsx';
import { FreezeNotice } from './freeze-notice.tsx';
import { Lists, Sections } from './sections.tsx';
import { ThemeSwitch } from './theme.tsx';

export function Shell({ children }: { children: ReactNode }) {
  const { name, version } = useMe();
  const [path] = useLocation();
  const main = useRef<HTMLElement>(null);
  const lastPath = useRef(path);

  // A new page starts at its top, for the keyboard and a screen reader too.
  useEffect(() => {
    if (lastPath.current === path) return;
    lastPath.current = path;
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [path]);

  return (
    <>
      <header className="masthead">
        <a className="skip" href="#main">
          Skip to the content
        </a>
        <Link href="/" className="brand">
          <img src={ICON} alt="" width="26" height="26" />
          Tenure
        </Link>
        <Sections />
        <div className="account">
          <ThemeSwitch />
          <Menu icon={CircleUser} text={name} look="quiet" items={[{ text: 'Sign out', choose: signOut }]} />
        </div>
      </header>
      <Lists />
      <Following>
        <main id="main" ref={main} tabIndex={-1}>
          <FreezeNotice />
          <CrashBarrier key={path}>{children}</CrashBarrier>
        </main>
      </Following>
      <footer className="colophon muted small">Tenure {version}</footer>
    </>
  );
}
