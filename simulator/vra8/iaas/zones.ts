// Where a new machine or disk goes: to the first of its project's zones that fits its constraints best.
import * as z from 'zod';
import { refuse } from '../protocol.ts';
import type { Tag } from '../records.ts';
import { east, projects, west } from '../seed.ts';
import type { Vra } from '../state.ts';

export const Constraints = z.array(z.object({ expression: z.string(), mandatory: z.boolean() })).default([]);

export const allZones = ({ switches }: Vra) =>
  switches.projectsInTheWest.length > 0 ? [east, west] : [east];

export function zonesOf({ switches }: Vra, projectId: string) {
  const name = projects.find(({ id }) => id === projectId)?.name ?? '';
  return switches.projectsInTheWest.includes(name) ? [east, west] : [east];
}

function meets(tags: Tag[], expression: string): boolean {
  const [key, value] = expression.replace(/^!/, '').split(':');
  return (
    expression.startsWith('!') !== tags.some((tag) => tag.key === key && tag.value === (value ?? tag.value))
  );
}

export function regionFor(vra: Vra, projectId: string, constraints: z.infer<typeof Constraints>): string {
  const unmetIn = (tags: Tag[]) => constraints.filter(({ expression }) => !meets(tags, expression));
  const [best] = zonesOf(vra, projectId)
    .filter(({ tags }) => !unmetIn(tags).some(({ mandatory }) => mandatory))
    .toSorted((a, b) => unmetIn(a.tags).length - unmetIn(b.tags).length);
  return best?.externalRegionId ?? refuse(400, 'No placement exists that satisfies all of the requirements.');
}
