import { servicesOnLambda } from '../on-lambda.ts';
import { tickHandler } from '../tasks.ts';

export const handler = tickHandler(servicesOnLambda());
