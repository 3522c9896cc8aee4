// What the command line and the web console both need to know about a plan.
import type { Plan } from '../model/api.ts';

/** The id of no plan, which therefore lets nothing be lost. */
export const NOTHING_SHOWN = 'none';

export const losesData = ({ changes }: Plan) => changes.some((change) => change.losesData);
