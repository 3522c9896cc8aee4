// One import for each deployment, however many of a file's lines are about it.
import { wrongRows } from '../../files/sheet.ts';
import type { Wish } from '../../files/wish.ts';
import {
  type ImportSettings,
  importSettings,
  type ImportSpec,
  type Whereabouts,
} from '../../model/import.ts';
import { listOf } from '../../model/wording.ts';
import { UsageError } from '../exit.ts';

/** What the command line says about every import. */
export interface Choices extends ImportSettings {
  owned?: string[];
  ownAll?: boolean;
  includeUnlisted?: boolean;
}

export interface Placed {
  wish: Wish;
  endpoint: string;
  where: Whereabouts;
}

export interface Group {
  endpoint: string;
  where: Whereabouts;
  members: Placed[];
}

export function groupsOf(placed: Placed[]): Group[] {
  const groups = new Map<string, Group>();
  for (const member of placed) {
    const { endpoint, where } = member;
    const key = `${endpoint} ${where.platformId}`;
    const group = groups.get(key) ?? { endpoint, where, members: [] };
    group.members.push(member);
    groups.set(key, group);
  }
  return [...groups.values()];
}

export function specsFor(groups: Group[], choices: Choices): { group: Group; spec: ImportSpec }[] {
  checkOwnedAreKnown(groups, choices);
  const nameFor = namer(groups);
  return groups.map((group) => ({
    group,
    spec: {
      endpoint: group.endpoint,
      platformId: group.where.platformId,
      name: nameFor(group),
      ...settingsOf(group, choices),
      listed: listedIn(group, choices),
      owned: ownedIn(group, choices),
    },
  }));
}

/** The command line fills in what the file leaves out. */
function settingsOf(group: Group, choices: Choices): ImportSettings {
  const { team = choices.team, owner = choices.owner, tags } = agreedOn(group);
  const {
    lease = choices.lease,
    schedule = choices.schedule,
    management = choices.management,
  } = agreedOn(group);
  return { team, owner, tags, ...(group.where.kind === 'deployment' && { lease, schedule, management }) };
}

function agreedOn(group: Group): ImportSettings {
  return Object.fromEntries(importSettings.map((field) => [field, agreed(group, field)]));
}

/** It is enough to edit one of a deployment's lines, so a name that was left as the platform has it does not count. */
function agreed<Field extends 'name' | keyof ImportSettings>(
  { where, members }: Group,
  field: Field,
): Wish[Field] {
  const values = members.map(({ wish }) => wish[field]).filter((value) => value !== undefined);
  const given = new Map(
    values.map((value) => [typeof value === 'string' ? value : JSON.stringify(value), value]),
  );
  if (field === 'name' && given.size > 1) given.delete(where.name);
  if (given.size <= 1) return [...given.values()][0];
  const lines = listOf(
    members.map(({ wish }) => (wish.row ? `line ${wish.row.line}` : (wish.address ?? wish.platformId ?? ''))),
    3,
  );
  throw new UsageError(
    `${lines} are one deployment on the platform, and the list gives it the ${field.replace(/s$/, '')}s ${listOf([...given.keys()])}. Choose one.`,
  );
}

/** A platform can have one name twice, in two placements. The later one is then numbered. `taken` is in lower case. */
export function freeName(wanted: string, taken: Set<string>): string {
  let name = wanted;
  for (let number = 2; taken.has(name.toLowerCase()); number++) name = `${wanted.slice(0, 74)}-${number}`;
  taken.add(name.toLowerCase());
  return name;
}

function namer(groups: Group[]): (group: Group) => string {
  const needsName = ({ where }: Group) => where.kind === 'deployment' && !where.managedAs;
  const taken = new Set(groups.flatMap(({ where }) => where.managedAs?.toLowerCase() ?? []));
  for (const group of groups.filter(needsName)) {
    const name = agreed(group, 'name');
    if (name && taken.has(name.toLowerCase())) {
      const message = `The list gives two deployments the name "${name}". Change one.`;
      const cell = group.members[0]?.wish.row?.cellOf('name');
      throw cell ? wrongRows([`${cell}: ${message}`]) : new UsageError(message);
    }
    if (name) taken.add(name.toLowerCase());
  }
  return (group) =>
    agreed(group, 'name') ?? (needsName(group) ? freeName(group.where.name, taken) : group.where.name);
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
