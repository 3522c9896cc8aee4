import type { ReactNode } from 'react';
import type { ActionRequest, Deployment, DiskView } from '../../client/index.ts';
import type { FieldSpec } from '../ui/field.tsx';
import type { Typing, Values } from '../ui/form.tsx';

export type Machine = Deployment['machines'][number];

/** What an action was chosen on. */
export interface Target {
  deployment: Deployment;
  machine?: Machine;
  disk?: DiskView;
  /** One line of its drift. */
  line?: Deployment['drift'][number];
  stranger?: Deployment['strangers'][number];
}

/** An action that a person can ask for, and what has to be asked of them first. */
export interface Intent {
  /** In place of the action's own. */
  title?: string;
  explanation: string;
  fields?: (FieldSpec & { initial?: string })[];
  /** What is more than single fields, and what that begins with. */
  more?: { controls: (form: Typing) => ReactNode; initial?: Values };
  request: (values: Values) => ActionRequest;
  /** The name that has to be typed. */
  confirmedBy?: string;
  /** Its plan is shown first: as a list of changes, or as what goes and what stays. */
  shows?: 'changes' | 'fates';
  /** With these values it may, so its plan is shown between a first press and a second. */
  mayLoseData?: (values: Values) => boolean;
  isDangerous?: boolean;
}
