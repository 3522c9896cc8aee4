// One import for each deployment, however many of a file's lines are about it.
import type { Wish } from '../../files/import.ts';
import type { ImportSpec, Whereabouts } from '../../model/import.ts';
import { listOf } from '../../model/wording.ts';
import { UsageError } from '../exit.ts';

/** What the command line says about every import. */
export interface Choices {
  team?: string;
  owned?: string[];
  ownAll?: boolean;
  includeUnlisted?: boolean;
}

export interface Placed {
  wish: Wish;
  where: Whereabouts;
}

export interface Group {
  where: Whereabouts;
  members: Placed[];
}

export function groupsOf(placed: Placed[]): Group[] {
  const groups = new Map<string, Group>();
  for (const member of placed) {
    const group = groups.get(member.where.platformId) ?? { where: member.where, members: [] };
    group.members.push(member);
    groups.set(member.where.platformId, group);
  }
  return [...groups.values()];
}

export function specsFor(
  endpoint: string,
  groups: Group[],
  choices: Choices,
): { group: Group; spec: ImportSpec }[] {
  checkOwnedAreKnown(groups, choices);
  const nameFor = namer(groups);
  return groups.map((group) => ({
    group,
    spec: {
      endpoint,
      platformId: group.where.platformId,
      name: nameFor(group),
      team: agreed(group, 'team') ?? choices.team,
      listed: listedIn(group, choices),
      owned: ownedIn(group, choices),
    },
  }));
}

/** It is enough to edit one of a deployment's lines, so a name that was left as the platform has it does not count. */
function agreed({ where, members }: Group, field: 'name' | 'team'): string | undefined {
  const given = new Set(members.flatMap(({ wish }) => wish[field] ?? []));
  if (field === 'name' && given.size > 1) given.delete(where.name);
  if (given.size <= 1) return [...given][0];
  const lines = listOf(
    members.map(({ wish }) => wish.address ?? wish.platformId ?? ''),
    3,
  );
  throw new UsageError(
    `${lines} are one deployment on the platform, and the list gives it the ${field}s ${listOf([...given])}. Choose one.`,
  );
}

/** A platform can have one name twice, in two placements. The later one is then numbered. */
function namer(groups: Group[]): (group: Group) => string {
  const needsName = ({ where }: Group) => where.kind === 'deployment' && !where.managedAs;
  const taken = new Set(groups.flatMap(({ where }) => where.managedAs?.toLowerCase() ?? []));
  for (const name of groups.filter(needsName).flatMap((group) => agreed(group, 'name') ?? [])) {
    if (taken.has(name.toLowerCase()))
      throw new UsageError(`The list gives two deployments the name "${name}". Change one.`);
    taken.add(name.toLowerCase());
  }

  return (group) => {
    const given = agreed(group, 'name');
    let { name } = group.where;
    if (given ?? !needsName(group)) return given ?? name;
    for (let number = 2; taken.has(name.toLowerCase()); number++)
      name = `${group.where.name.slice(0, 74)}-${number}`;
    taken.add(name.toLowerCase());
    return name;
  };
}

/** Terraform has only what its state lists. A deployment that was picked without an address is meant as a whole. */
function listedIn({ members }: Group, { includeUnlisted }: Choices): string[] | undefined {
  if (includeUnlisted ?? members.some(({ wish, where }) => !wish.address && !where.partId)) return undefined;
  return members.map(({ where }) => where.partId ?? where.platformId);
}

function ownedIn(
  { where: { ownable }, members }: Group,
  { owned = [], ownAll }: Choices,
): string[] | undefined {
  const fromList = members.flatMap(({ wish }) => wish.owned ?? []);
  if (!ownable) return fromList.length > 0 ? fromList : undefined;
  return [
    ...new Set([...fromList, ...ownable.filter((id) => ownAll ?? owned.some((given) => isSame(given, id)))]),
  ];
}

function checkOwnedAreKnown(groups: Group[], { owned = [] }: Choices): void {
  const ownable = groups.flatMap(({ where }) => where.ownable ?? []);
  const unknown = owned.filter((given) => !ownable.some((id) => isSame(given, id)));
  if (unknown.length > 0)
    throw new UsageError(
      `--owned names ${listOf(unknown, 3)}, which is not in doubt in any of these deployments. See --dry-run.`,
    );
}

function isSame(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase();
}
