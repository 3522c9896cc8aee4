import * as z from 'zod';

export const vra7Switches = z.strictObject({});
