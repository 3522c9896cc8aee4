// What a new machine's guest is told at its first start.
import * as z from 'zod';
import { Flag, Text } from './fields.ts';

const MOST_PROPERTIES = 100;

/** Guest properties on vCD, and custom properties on vRA 8. */
export const Properties = z
  .record(Text, z.string().max(48 * 1024))
  .refine((given) => Object.keys(given).length <= MOST_PROPERTIES, `Give at most ${MOST_PROPERTIES}.`);

const Domain = z.strictObject({ name: Text, username: Text, password: Text, ou: Text.optional() });

/** What the platform's own tools do in the guest. What is left out is as the image has it. */
export const Customization = z
  .strictObject({
    enabled: Flag.optional(),
    /** For root or Administrator. */
    adminPassword: Text.optional(),
    /** With `false`, and no `adminPassword`, the guest keeps the password of its image. */
    generatePassword: Flag.optional(),
    /** At the first login. */
    mustChangePassword: Flag.optional(),
    changeSid: Flag.optional(),
    /** A Windows domain to join, or `organization` for the one in the organization's settings. */
    domain: z
      .union([Domain, z.literal('organization')], 'Give name, username and password, or "organization".')
      .optional(),
  })
  .refine(({ adminPassword, generatePassword }) => !(adminPassword && generatePassword), {
    path: ['generatePassword'],
    error: 'Give either adminPassword or generatePassword.',
  });
export type Customization = z.infer<typeof Customization>;
