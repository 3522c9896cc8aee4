import { apiHandler } from '../api/handler.ts';
import { entrance } from '../entrance/index.ts';
import { checkAccount } from '../checkup/account.ts';
import { clientSettings, lambdaHost } from '../on-lambda.ts';
import { wire } from '../wiring.ts';

const host = lambdaHost();
const api = apiHandler({ ...wire(host), checkHost: () => checkAccount(host, clientSettings) });

export const handler = entrance(api, host, new URL('web/', import.meta.url));
