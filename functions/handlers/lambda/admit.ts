import { servicesOnLambda } from '../on-lambda.ts';
import { admitHandler } from '../tasks.ts';

export const handler = admitHandler(servicesOnLambda());
