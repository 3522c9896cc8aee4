import type { ImportSettings } from '../model/import.ts';
import type { StateResource } from './terraform/state.ts';

/** Something to import, as a file gives it. */
export interface Wish extends ImportSettings {
  endpoint?: string;
  address?: string;
  platformId?: string;
  name?: string;
  owned?: string[];
  /** Why the file itself rules it out. */
  skip?: string;
  /** Where it is in a spreadsheet. `cellOf` names a field's line and column. */
  row?: { line: number; cellOf: (field: string) => string };
}

export interface ImportFile {
  wishes: Wish[];
  state?: StateResource[];
  /** What was passed over in reading it. */
  doubts?: string[];
}
