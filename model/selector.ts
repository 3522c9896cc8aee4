import * as z from 'zod';
import { Name, Tags, Text } from './fields.ts';

export const MOST_SELECTED = 5000;

/** Picks deployments. All that is given must match. */
export const Selector = z
  .strictObject({
    names: z.array(Name).min(1).max(MOST_SELECTED).optional(),
    tags: Tags.refine((tags) => Object.keys(tags).length > 0, 'Must have at least one tag.').optional(),
    team: Name.optional(),
    owner: Text.optional(),
    endpoint: Name.optional(),
  })
  .refine((selector) => Object.values<unknown>(selector).some(Boolean), {
    error: 'Give at least one of names, tags, team, owner or endpoint.',
    when: ({ issues }) => issues.length === 0,
  });
export type Selector = z.infer<typeof Selector>;
