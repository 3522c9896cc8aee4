// What all records share. A change to a shape in this folder needs a new FORMAT, and a migration from the last one.
import * as z from 'zod';

export const FORMAT = 2;

export const Encrypted = z.string();

/** Encrypted text that is filed in items of its own: the ids of its parts, in order. */
export const PartIds = z.array(z.string());

export const PartRecord = z.object({ id: z.string(), text: Encrypted });
export type PartRecord = z.infer<typeof PartRecord>;
