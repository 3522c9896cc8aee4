// Which drift `drift accept` and `drift repair` are about, and the consent that they need.
import { InvalidArgumentError, Option } from 'commander';
import { losesData } from '../client/plans.ts';
import type { RequestTo } from '../model/actions.ts';
import type { DriftLine, DriftLineName } from '../model/drift.ts';
import type { ActionOptions } from './action.ts';
import { requireYes } from './consent.ts';
import type { Session } from './session.ts';
import { driftTable } from './show/drift.ts';
import { planTable } from './show/plans.ts';

export interface SettlingOptions extends ActionOptions {
  line?: DriftLineName[];
  adopt?: string[];
  restart?: boolean;
  allowDataLoss?: boolean;
}

export function lineOption(): Option {
  const description = 'only this line of tenure drift, such as web-1:cpus (repeatable)';
  return new Option('--line <machine:field>', description).argParser(
    (text, earlier: DriftLineName[] | undefined) => {
      const [, machine, field] = /^(.+?):((?:disks\..+)|\w+)$/s.exec(text) ?? [];
      if (!machine || !field) throw new InvalidArgumentError('Give it as machine:field, such as web-1:cpus.');
      return [...(earlier ?? []), { machine, field }];
    },
  );
}

const keyOf = ({ machine, field }: DriftLineName) => JSON.stringify([machine, field]).toLowerCase();
const linesNamed = (name: DriftLineName, drift: DriftLine[]) =>
  drift.filter((line) => keyOf(line) === keyOf(name));

/** It is of the lines that `tenure drift` shows, with their values, so that no later change is accepted unseen. */
export async function acceptance(
  { client, terminal }: Session,
  name: string,
  { line: names, adopt, yes, dryRun, idempotencyKey }: SettlingOptions,
): Promise<RequestTo<'accept-drift'>> {
  // A repeat has to be the same request, although the first has cleared the drift.
  if (idempotencyKey || (adopt && !names)) return { action: 'accept-drift', lines: names, adopt };

  const { drift } = await client.deployment(name);
  const known = names?.flatMap((each) => linesNamed(each, drift)) ?? drift;
  const unknown = names?.filter((each) => linesNamed(each, drift).length === 0) ?? [];
  if (known.length > 0 && !dryRun) {
    terminal.say(`${driftTable(terminal.colors, [{ name, drift: known }]) || ''}\n`);
    if (terminal.ask && !yes && known.some(({ actual }) => actual === 'missing'))
      await requireYes(terminal, 'Accept that what is missing has gone for good?');
  }
  const lines = [...known, ...unknown];
  return { action: 'accept-drift', lines: lines.length > 0 ? lines : undefined, adopt };
}

/** A person at a terminal can consent to an empty replacement on seeing it. A script has to say so beforehand. */
export async function repair(
  { client, terminal }: Session,
  name: string,
  { line: lines, restart: allowRestart, allowDataLoss, yes, dryRun }: SettlingOptions,
): Promise<RequestTo<'repair-drift'>> {
  const request = { action: 'repair-drift', lines, allowRestart, allowDataLoss } as const;
  if (allowDataLoss || yes || dryRun || !terminal.ask) return request;

  const plan = await client.planAction(name, request);
  if (!losesData(plan)) return request;
  terminal.say(`${planTable(terminal.colors, plan)}\n`);
  await requireYes(terminal, `Repair ${name}, although that data will not come back?`);
  return { ...request, allowDataLoss: true, planId: plan.planId };
}
