import * as z from 'zod';

export const azureSwitches = z.strictObject({});
