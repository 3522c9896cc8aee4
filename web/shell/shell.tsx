import { useQuery } from '@tanstack/react-query';
import { CircleUser } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { Link, useLocation } from 'wouter';
import { summaryQuery } from '../data/fleet.ts';
import { ICON } from '../session/base.ts';
import { useMe } from '../session/me.ts';
import { signOut } from '../session/sign-out.ts';
import { Menu } from '../ui/menu.tsx';
import { CrashBarrier } from './crash-barrier.tsx';
import { Following } from './following.tsx';
import { FreezeNotice } from './freeze-notice.tsx';
import { ThemeSwitch } from './theme.tsx';

const sections = [
  { title: 'Fleet', href: '/', covers: /^\/(new$|new-custom$|offerings\/|deployments\/|$)/ },
  { title: 'Activity', href: '/operations', covers: /^\/operations/ },
  { title: 'Rollouts', href: '/rollouts', covers: /^\/rollouts/ },
  { title: 'Approvals', href: '/approvals', covers: /^\/approvals/ },
  { title: 'Schedules', href: '/schedules', covers: /^\/(schedules|new-schedule)/ },
  { title: 'Disks', href: '/disks', covers: /^\/disks/ },
  { title: 'Snapshots', href: '/snapshots', covers: /^\/snapshots/ },
  { title: 'Cost', href: '/cost', covers: /^\/cost/ },
];

export function Shell({ children }: { children: ReactNode }) {
  const { name, version } = useMe();
  const [path] = useLocation();
  const waiting = useQuery(summaryQuery).data?.approvals ?? 0;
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
        <nav aria-label="Sections">
          {sections.map(({ title, href, covers }) => (
            <Link key={href} href={href} aria-current={covers.test(path) ? 'page' : undefined}>
              {title}
              {href === '/approvals' && waiting > 0 && <span className="count">{waiting}</span>}
            </Link>
          ))}
        </nav>
        <div className="account">
          <ThemeSwitch />
          <Menu icon={CircleUser} text={name} look="quiet" items={[{ text: 'Sign out', choose: signOut }]} />
        </div>
      </header>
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
