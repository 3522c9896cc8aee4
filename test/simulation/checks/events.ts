/** Every change has its event, on the bus and in the trail. */
export function events(stage) {
  const missing = (detail) => stage.broken('every change has its event', detail);
  return {
    atRest() {
      const { table, published } = stage.cloud;
      for (const { id, outcome, lapsesAt } of table.records('operation')) {
        const types = published.filter(({ operationId }) => operationId === id).map(({ type }) => type);
        const wasRefusedLate =
          outcome.status === 'rejected' && !outcome.stage && !outcome.error.code.startsWith('approval-');
        // One that was never approved never joined the queue.
        const first = lapsesAt && !outcome.stage ? 'awaiting-approval' : 'accepted';
        const hasEvents =
          types.includes(`operation.${first}`) && types.includes(`operation.${outcome.status}`);
        if (!hasEvents && !wasRefusedLate) missing(`${id} has ${types}`);
      }
      for (const { id, name, outbox, keptDisk } of table.records('deployment')) {
        const { eventCount } = outbox;
        const own = published.filter((event) => event.deploymentId === id);
        const sent = new Set(own.map(({ sequence }) => sequence)).size;
        if (sent !== eventCount) missing(`${name} has ${sent} of ${eventCount} on the bus`);
        const filed = table.under(`trail#${id}`).length;
        if (filed !== eventCount) missing(`${name} has ${filed} of ${eventCount} in its trail`);
        const tellsOfIt = ({ type, message }) => type === 'disk.kept' && message.includes(keptDisk.id);
        if (keptDisk && !published.some(tellsOfIt)) missing(`nothing says that ${keptDisk.name} was kept`);
      }
    },
  };
}
