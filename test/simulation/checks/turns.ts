/** Only the operation at the head of the queue sends a call or ends with a result. */
export function turns(stage) {
  const { broken } = stage;
  // These take effect at admission, by design.
  const isExtension = (id) => /(extend-lease|restore)$/.test(stage.ledger.actions.get(id));
  return {
    onRecord({ name, work, outbox }, before) {
      if (!before) return;
      const isNew = (call) =>
        !before.work.calls.some(
          ({ key, operationId }) => key === call.key && operationId === call.operationId,
        );
      const endsNow = ({ id, outcome }) =>
        (outcome.stage ?? (outcome.status === 'succeeded' && !isExtension(id))) &&
        !before.outbox.ended.some((other) => other.id === id);
      const actors = [
        ...work.calls.filter(isNew).map(({ operationId }) => operationId),
        ...outbox.ended.filter(endsNow).map(({ id }) => id),
      ];
      const intruder = actors.find((id) => id !== before.work.queue[0]?.id);
      if (intruder) broken('one operation at a time', `${intruder} worked on ${name} out of turn`);
    },
  };
}
