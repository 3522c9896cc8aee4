import { servicesOnLambda } from '../on-lambda.ts';
import { refreshHandler } from '../tasks.ts';

export const handler = refreshHandler(servicesOnLambda());
