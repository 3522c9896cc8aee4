import { servicesOnLambda } from '../on-lambda.ts';
import { stepHandler } from '../tasks.ts';

export const handler = stepHandler(servicesOnLambda());
