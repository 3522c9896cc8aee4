// What an ARM template says that it takes.
import * as z from 'zod';
import type { InputSummary } from '../../../client/index.ts';
import { parseTemplateJson } from '../../../model/template-json.ts';

const Template = z.object({
  parameters: z.record(
    z.string(),
    z.object({
      type: z.string().default('string'),
      defaultValue: z.unknown().optional(),
      allowedValues: z.array(z.unknown()).optional(),
      nullable: z.boolean().optional(),
      metadata: z.object({ description: z.string() }).optional().catch(undefined),
    }),
  ),
});
const typesOfArm = new Map(
  Object.entries({
    int: 'integer',
    bool: 'boolean',
    array: 'array',
    object: 'object',
    secureobject: 'object',
  }),
);

/** None, while the text is not yet a template. */
export function parametersOf(templateText = ''): InputSummary[] {
  const { parameters = {} } = Template.safeParse(parseTemplateJson(templateText).value).data ?? {};
  return Object.entries(parameters).map(([name, parameter]) => {
    const type = parameter.type.toLowerCase();
    return {
      name,
      type: typesOfArm.get(type) ?? 'string',
      required: parameter.defaultValue === undefined && !parameter.nullable,
      description: parameter.metadata?.description,
      secure: type.startsWith('secure'),
      default: parameter.defaultValue,
      choices: type === 'array' ? undefined : parameter.allowedValues,
    };
  });
}

/** Also while it cannot be read, since nothing then tells what it holds. */
export function mayHoldSecret(templateText: string): boolean {
  const isUnreadable = parseTemplateJson(templateText).flaw !== undefined;
  return isUnreadable || parametersOf(templateText).some((input) => input.secure && Boolean(input.default));
}
