// A person's changes to the settings, kept apart from the rest so that they can be laid over a colleague's.
import type { Deployment, DeploymentPatch } from '../../../client/index.ts';
import type { FieldError } from '../../../model/problem.ts';

export type Settings = Pick<Deployment, 'owner' | 'schedule' | 'protected' | 'tags'>;

export interface Edits {
  plain: Partial<Omit<Settings, 'tags'>>;
  /** A tag that is removed has no value. */
  tags: Map<string, string | undefined>;
}

const plainFields = ['owner', 'schedule', 'protected'] as const;
const tagsOf = ({ tags }: Settings) => new Map(Object.entries(tags));

export function editsBetween(before: Settings, after: Settings): Edits {
  const [old, now] = [tagsOf(before), tagsOf(after)];
  const changedTags = [...old.keys(), ...now.keys()].filter((key) => old.get(key) !== now.get(key));
  const changedFields = plainFields.filter((field) => before[field] !== after[field]);
  return {
    plain: Object.fromEntries(changedFields.map((field) => [field, after[field]])),
    tags: new Map(changedTags.map((key) => [key, now.get(key)])),
  };
}

/** A patch replaces all the tags, so it has to start from the latest. */
export function patchOver(latest: Settings, { plain, tags }: Edits): DeploymentPatch {
  if (tags.size === 0) return plain;
  const merged = [...new Map([...tagsOf(latest), ...tags])];
  return {
    ...plain,
    tags: Object.fromEntries(merged.flatMap(([key, value]) => (value === undefined ? [] : [[key, value]]))),
  };
}

/** Where two people have changed the same thing, and differently. */
export function clashes(mine: Edits, theirs: Edits): FieldError[] {
  const advice = 'Save again to replace that with yours.';
  const fields = plainFields
    .filter(
      (field) => field in mine.plain && field in theirs.plain && mine.plain[field] !== theirs.plain[field],
    )
    .map((path) => ({
      path,
      message: `Someone else has just changed this to ${String(theirs.plain[path] ?? 'none')}. ${advice}`,
    }));
  const tags = [...theirs.tags]
    .filter(([key, value]) => mine.tags.has(key) && mine.tags.get(key) !== value)
    .map(([key, value]) => (value === undefined ? `removed ${key}` : `set ${key}=${value}`));
  return tags.length > 0
    ? [...fields, { path: 'tags', message: `Someone else has just ${tags.join(' and ')}. ${advice}` }]
    : fields;
}
