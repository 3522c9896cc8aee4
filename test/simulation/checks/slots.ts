/** No call is made without a slot, nobody waits while one is free, and none outlasts its work. */
export function slots(stage) {
  const { ledger, broken } = stage;
  const holdersOn = (name) =>
    stage.cloud.table.records('slots').find(({ endpoint }) => endpoint === name)?.holders ?? [];
  const concurrencyOf = (name) =>
    stage.cloud.config.endpoints.find((endpoint) => endpoint.name === name).concurrency;
  let passedOver = [];

  return {
    onRecord({ name, endpoint, work }, before) {
      const [holder] = work.queue;
      const isNew = ({ marker, savedAt }) =>
        !before?.work.calls.some((old) => old.marker === marker && old.savedAt === savedAt);
      if (!work.calls.some(isNew)) return;
      const holders = holdersOn(endpoint).map(({ operationId }) => operationId);
      if (!holders.includes(holder?.id) || holders.length > concurrencyOf(endpoint))
        broken('work stays within concurrency', `${name} made a call while the slots were ${holders}`);
    },

    whileSettling() {
      const waiting = [...ledger.records.values()]
        .filter(
          ({ endpoint, work }) =>
            work.queue[0] && !work.run && holdersOn(endpoint).length < concurrencyOf(endpoint),
        )
        .map(({ work }) => work.queue[0].id);
      const forgotten = waiting.find((id) => passedOver.includes(id));
      if (forgotten) broken('nobody waits while a slot is free', forgotten);
      passedOver = waiting;
    },

    atRest() {
      const [holder] = stage.cloud.table.records('slots').flatMap(({ holders }) => holders);
      if (holder) broken('no slot stays held', holder.deployment);
    },
  };
}
