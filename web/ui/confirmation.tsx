import { Field } from './field.tsx';
import type { Bind, Values } from './form.tsx';

/** Asks for a name before something is lost. With no name, nothing is asked. */
export function Confirmation({ name, bind }: { name: string | undefined; bind: Bind }) {
  return name !== undefined && <Field label={`Type ${name} to confirm`} {...bind('confirmation')} />;
}

export function isConfirmed(name: string | undefined, { confirmation }: Values): boolean {
  return name === undefined || confirmation?.trim() === name.trim();
}

/** No draft keeps it, since a deletion has to be confirmed each time that it is looked at. */
export const isConfirmation = (key: string) => key === 'confirmation';
