// Constraints are written as in a cloud template: `[!]key[:value][:hard|:soft]`.
import * as z from 'zod';
import { type FieldError, invalidFields } from '../../../../model/problem.ts';
import { suggest } from '../../../../model/wording.ts';
import { unlessRefused, type Vra8Api } from '../api.ts';

export const Tag = z.object({ key: z.string(), value: z.string().optional() });

export interface Constraint {
  expression: string;
  mandatory: boolean;
}

export const expressionOf = ({ key, value }: z.infer<typeof Tag>) =>
  value?.trim() ? `${key}:${value}` : key;

export function toConstraint(text: string): Constraint {
  return { expression: text.replace(/:(hard|soft)$/, ''), mandatory: !text.endsWith(':soft') };
}

/** `given` are by the field that they stand in. A hard constraint on a tag that nothing has could never be met. */
export async function checkConstraints(api: Vra8Api, given: { path: string; text: string }[]): Promise<void> {
  if (given.length === 0) return;
  const Listed = Tag.transform((tag) => ({ ...tag, id: expressionOf(tag) }));
  const tags = await api.list('/iaas/api/tags', Listed).catch(unlessRefused);
  const errors = given.flatMap(({ path, text }): FieldError | FieldError[] => {
    const { expression, mandatory } = toConstraint(text);
    if (tags?.some(({ id, key }) => [id, key, `${key}:`].includes(expression.replace(/^!/, '')))) return [];
    if (!/^!?[^!:][^:]*(:[^:]*)?$/.test(expression))
      return {
        path,
        message: 'Write it as key:value, with ! in front to avoid the tag, or :soft behind to prefer it.',
      };
    if (!tags || !mandatory || expression.startsWith('!')) return [];
    const advice = suggest(
      expression,
      tags.map(({ id }) => id),
    );
    return { path, message: `Nothing on ${api.name} has the tag "${expression}". ${advice}` };
  });
  if (errors.length > 0) throw invalidFields(errors);
}
