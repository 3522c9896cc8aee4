import { startLocal } from '../../local/index.ts';
import { inProcessTable } from './in-process-table.ts';

/**
 * `startLocal`, with the audit on every SDK client. The table is dynalite's, in this process. With a data folder,
 * or an `adjustHost`, which may meddle with the wire, it is Tenure's own, over its socket.
 */
export async function throughTheSdk(audit, { data, adjustHost }) {
  const adjust = adjustHost ?? (data ? (host) => host : await inProcessTable());
  return (options) =>
    startLocal({
      onPayload: audit.weigh,
      ...options,
      adjustHost: (host, name) => audit.watch(adjust(host, name), name),
    });
}
