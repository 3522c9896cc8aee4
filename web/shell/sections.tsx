import { useQuery } from '@tanstack/react-query';
import { Link, useLocation, useSearchParams } from 'wouter';
import { summaryQuery } from '../data/fleet.ts';
import { useMe } from '../session/me.ts';

interface Section {
  title: string;
  covers: RegExp;
  /** Its lists, by address. It opens on the first. */
  lists: Record<string, string>;
  isForAdmins?: boolean;
}

const RECYCLE_BIN = '/?status=recycled';

const sections: Section[] = [
  {
    title: 'Fleet',
    covers: /^\/(new$|new-custom$|offerings\/|deployments\/|disks|snapshots|$)/,
    lists: { '/': 'Deployments', '/disks': 'Disks', '/snapshots': 'Snapshots', [RECYCLE_BIN]: 'Recycle bin' },
  },
  {
    title: 'Activity',
    covers: /^\/(operations|rollouts)/,
    lists: { '/operations': 'Operations', '/rollouts': 'Rollouts' },
  },
  { title: 'Approvals', covers: /^\/approvals/, lists: { '/approvals': 'Approvals' } },
  { title: 'Schedules', covers: /^\/(schedules|new-schedule)/, lists: { '/schedules': 'Schedules' } },
  { title: 'Cost', covers: /^\/cost/, lists: { '/cost': 'Cost' } },
  {
    title: 'Admin',
    covers: /^\/admin/,
    lists: {
      '/admin/freezes': 'Freezes',
      '/admin/offerings': 'Offerings',
      '/admin/hooks': 'Hooks',
      '/admin/channels': 'Channels',
      '/admin/endpoints': 'Endpoints',
    },
    isForAdmins: true,
  },
];

function useSections(): Section[] {
  const { isAdmin } = useMe();
  return sections.filter(({ isForAdmins }) => isAdmin || !isForAdmins);
}

export function Sections() {
  const [path] = useLocation();
  const waiting = useQuery(summaryQuery).data?.approvals ?? 0;
  return (
    <nav aria-label="Sections" className="tabs">
      {useSections().map(({ title, covers, lists }) => (
        <Link
          key={title}
          href={Object.keys(lists)[0] ?? '/'}
          aria-current={covers.test(path) ? 'page' : undefined}
        >
          {title}
          {title === 'Approvals' && waiting > 0 && <span className="count">{waiting}</span>}
        </Link>
      ))}
    </nav>
  );
}

/** Above a list, the ways to the other lists of its section. */
export function Lists() {
  const [[path], [parameters]] = [useLocation(), useSearchParams()];
  const here = path === '/' && parameters.get('status') === 'recycled' ? RECYCLE_BIN : path;
  const section = useSections().find(({ lists }) => here in lists);
  if (!section || Object.keys(section.lists).length < 2) return null;
  return (
    <nav aria-label={`In ${section.title}`} className="tabs lists">
      {Object.entries(section.lists).map(([href, title]) => (
        <Link key={href} href={href} aria-current={href === here ? 'page' : undefined}>
          {title}
        </Link>
      ))}
    </nav>
  );
}
