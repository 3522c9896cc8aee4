/** One line of the report. A figure that is there for context has no target. */
export interface Row {
  what: string;
  measured: string;
  target?: string;
  met?: boolean;
}

export interface Tools {
  /** The Terraform or OpenTofu program, and the folder that holds its providers. */
  terraform?: { program: string; providers: string };
}

export interface Measurement {
  /** What `--only` calls it. */
  name: string;
  title: string;
  measure(tools: Tools): Promise<Row[]>;
}

/** Writes a figure with its unit. */
export type Format = (value: number) => string;

export const times: Format = (ratio) => `${Number(ratio.toFixed(2))}×`;
export const seconds: Format = (ms) => `${Number((ms / 1000).toFixed(1))} s`;
export const percent: Format = (share) => `${(share * 100).toFixed(1)}%`;
export const count: Format = (value) => `${Number(value.toFixed(1))}`;

export function atMost(what: string, value: number, limit: number, format: Format): Row {
  return { what, measured: format(value), target: `at most ${format(limit)}`, met: value <= limit };
}

export function atLeast(what: string, value: number, limit: number, format: Format): Row {
  return { what, measured: format(value), target: `at least ${format(limit)}`, met: value >= limit };
}

/** Each task takes up to this much more or less than its nominal time, so that no wait can be tuned to it. */
export const SPREAD = 0.25;
