import type { Machine } from '../../../model/observation.ts';
import type { InventoryItem } from '../../../model/records/inventory.ts';
import type { Offer } from './actions.ts';
import type { Vra7Api } from './api.ts';
import type { View } from './wire.ts';

/** A look at one machine. Part of what it has shows only in the forms of the actions that it offers. */
export interface Inspection {
  api: Vra7Api;
  view: View;
  /** Asks at most once. */
  offers: () => Promise<Offer[]>;
  /** What the record has on this machine. */
  known: InventoryItem[];
  lastSeen?: Machine;
  /** Puts the look off while a request is under way, since that can hide the actions. */
  checkIdle: () => Promise<unknown>;
}
