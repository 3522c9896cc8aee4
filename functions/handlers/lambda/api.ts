import { apiHandler } from '../api/handler.ts';
import { servicesOnLambda } from '../on-lambda.ts';

export const handler = apiHandler(servicesOnLambda());
