// Which field of a form a refusal is about, and what it says there.
import { createContext } from 'react';
import type { Problem } from '../../client/index.ts';
import type { FieldError } from '../../model/problem.ts';
import type { Remedy } from '../../model/remedy.ts';
import { countOf, memoryText } from '../../model/wording.ts';
import { placeText } from '../words/places.ts';
import { typedMoment } from './typed.ts';

export interface Complaint extends FieldError {
  /** A button that puts this value in the field. */
  fix?: { text: string; value: string };
}

export const Complaints = createContext<{ complaints: Complaint[]; withdraw?: () => void }>({
  complaints: [],
});

/** A field of the form, or a group of fields, which has no value. */
export interface Control {
  name: string;
  value?: string;
}

const consents = {
  allowRestart: 'Allow the restart',
  allowDataLoss: 'Allow the loss',
  replace: 'Replace it',
};

/** Each with the fields that set it, and its unit. */
const measures = {
  machines: { fields: [], text: (count: number) => countOf(count, 'machine') },
  cpus: { fields: ['cpus', 'size'], text: (count: number) => countOf(count, 'CPU') },
  memoryMb: { fields: ['memoryMb', 'size'], text: (size: number) => `${memoryText(size)} of memory` },
  diskGb: { fields: ['sizeGb'], text: (size: number) => `${size} GB of disk` },
};
/** Where a size comes from when no one field sets it. */
const sizingGroups = ['machines', 'inputs', 'parameters'];

/** `isAll` tells whether they leave nothing of the problem unsaid. */
export function complaintsAbout(problem: Problem, controls: Control[]) {
  const all = problem.errors?.map((error) => atNearest(error, controls)) ?? byCode(problem, controls);
  const complaints = all.filter(({ path }) => controls.some(({ name }) => name === path));
  return { complaints, isAll: all.length > 0 && complaints.length === all.length };
}

function byCode({ code, detail: message, remedy }: Problem, controls: Control[]): Complaint[] {
  if (remedy?.kind === 'consent') {
    const { field } = remedy.params;
    return [{ path: field, message, fix: { text: consents[field], value: 'true' } }];
  }
  if (remedy?.kind === 'fit-quota') return overQuota(remedy, controls);
  if (code === 'name-taken') return [{ path: 'name', message }];
  if (code !== 'lease-limit') return [];
  const path = filled(controls, ['term', 'by', 'until']) ?? 'lease.term';
  if (remedy?.kind !== 'shorten-lease') return [{ path, message }];
  const { until, longest } = remedy.params;
  const value = path === 'until' ? typedMoment(until) : longest;
  return [{ path, message, fix: { text: 'Use the longest allowed', value } }];
}

function overQuota({ params: { team, over } }: Extract<Remedy, { kind: 'fit-quota' }>, controls: Control[]) {
  const group = controls.find(({ name }) => sizingGroups.includes(lastOf(name)))?.name ?? '';
  return over.map(({ measure, left, needs }) => {
    const { fields, text } = measures[measure];
    return {
      path: filled(controls, fields) ?? group,
      message: `The team ${team} would be over its quota: this needs ${text(needs)}, and it has ${text(left)} left.`,
    };
  });
}

const lastOf = (path: string) => path.slice(path.lastIndexOf('.') + 1);
const isInside = (path: string, whole: string) =>
  path.startsWith(`${whole}.`) || path.startsWith(`${whole}[`);

/** An input is never one of them, whatever its platform calls it. */
function filled(controls: Control[], fields: string[]): string | undefined {
  const own = controls.filter(({ name }) => !/\b(inputs|parameters)\b/.test(name));
  return own.findLast(({ name, value }) => value && fields.includes(lastOf(name)))?.name;
}

/** A complaint about one tag goes to the field of all tags, and one about the lease to its term. */
function atNearest({ path, message }: FieldError, controls: Control[]): Complaint {
  const names = controls.map(({ name }) => name);
  const own = names.find((name) => name === path) ?? names.find((name) => isInside(name, path));
  if (own) return { path: own, message };
  // A group comes before its fields, so the last is the innermost.
  const whole = names.findLast((name) => isInside(path, name)) ?? path;
  return { path: whole, message: `${placeText(lastOf(whole) + path.slice(whole.length))}: ${message}` };
}
