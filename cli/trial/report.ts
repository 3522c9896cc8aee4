// The report of a trial. It is meant to be passed on, so it holds nothing of the file but its endpoint.
import type { ActionName } from '../../model/actions.ts';
import { type DeploymentSpec, disksIn, guestSettings, settingsIn } from '../../model/spec.ts';

export interface TrialLine {
  action: ActionName | 'delete-kept-disk';
  outcome: 'succeeded' | 'failed' | 'unsupported' | 'skipped';
  seconds?: number;
  detail?: string;
  operationId?: string;
  platformRequestIds?: string[];
}

export interface TrialReport {
  version: string;
  endpoint: string;
  deployment: string;
  startedAt: string;
  ok: boolean;
  /** Whether nothing of the trial is left. */
  removed: boolean;
  steps: TrialLine[];
}

/** Anything shorter would strike out parts of ordinary words. */
const SHORTEST_SECRET = 4;

/** The service strikes out what the platform marks as secure. A password can be in any input, so here all go. */
export function withoutInputs(text: string, spec: DeploymentSpec, more: unknown): string {
  const { catalog, blueprint, template, machines = [] } = spec;
  const inputs = [
    catalog?.inputs,
    blueprint?.inputs,
    template?.parameters,
    machines.map((machine) => settingsIn(machine, guestSettings)),
    disksIn(machines).map(({ properties }) => properties),
    more,
  ];
  return textsIn(inputs)
    .filter(({ length }) => length >= SHORTEST_SECRET)
    .sort((a, b) => b.length - a.length)
    .reduce((rest, value) => rest.replaceAll(value, '(input)'), text);
}

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value ? Object.values(value).flatMap(textsIn) : [];
}
