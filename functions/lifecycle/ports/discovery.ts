// How an adapter finds what Tenure did not make. It only reads.
import type { Facts, Found } from '../../../model/import.ts';
import type { AdapterData } from '../../../model/observation.ts';
import type { OrderEntry } from '../../../model/order.ts';
import type { InventoryItem } from '../../../model/records/inventory.ts';

export type Listed = Found & Partial<Facts>;

export interface Located extends Found {
  /** Whose it is, as the platform's listing has it too. */
  owner?: string;
  /** The machine or the disk in it that was asked about. */
  part?: { name: string; platformId: string };
  /** What the adapter would have noted, had it made this itself. */
  adapterState: AdapterData;
  /** Tenure could add machines to it. Otherwise a catalog item or a template decides. */
  listsMachines: boolean;
  /** The order that the platform itself starts its machines in. */
  order?: OrderEntry[];
  /** The request that made it, where that is the handle which the adapter follows. */
  requestId?: string;
  /** Where the platform cannot show what a deployment made: its own record, and all that it wrote. */
  unproven?: InventoryItem[];
  /** For a machine that is in no deployment, and is taken as one: itself, and what cannot be had without it. */
  core?: InventoryItem[];
  /** What is on that machine, and could have been declared on its own. It is taken unless the import lists only others. */
  attached?: InventoryItem[];
}

export interface Discovery {
  /** Every deployment and loose disk that the account sees or, where nothing lists them all, those in the placement. */
  list(): Promise<Listed[]>;

  /** The deployment that an id stands for or is part of, or the disk if it is on no machine. */
  locate(platformId: string): Promise<Located | undefined>;
}
