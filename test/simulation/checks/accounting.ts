import { identityOf } from '../identities.ts';

const isOpen = ({ state }) => state !== 'succeeded' && state !== 'failed';

/** Nothing is made twice, and nothing made is forgotten. */
export function accounting({ ledger, world, broken }) {
  function checkNothingIsForgotten(inventory, isMarker) {
    const records = [...ledger.records.values()];
    const living = records.filter(({ gone }) => !gone);
    // A disk that has been handed over is in the giver's `transfers`, until it has a record of its own.
    const held = [
      ...living.flatMap((record) => record.observed.inventory.filter(({ handedOver }) => !handedOver)),
      ...records.flatMap(({ outbox }) => outbox.transfers),
    ];
    const recorded = new Set(held.map(({ platformId }) => platformId));
    // A revert can bring back a disk that was deleted after its snapshot.
    const mayCreate = (call) =>
      isMarker(call) && (call.makes || call.covers.some((key) => /^(create|update-inputs|revert)/.test(key)));
    const marked = new Set(living.filter(({ work }) => work.calls.some(mayCreate)).map(({ name }) => name));
    // vRA 7 does not always tell a disk's id, and the record then has its place on its machine.
    const isKnownByPlace = ({ attachedTo }) =>
      attachedTo &&
      held.filter(({ platformId }) => platformId.startsWith(`${attachedTo}/DISK_INPUT_ID`)).length >=
        inventory.items.filter((disk) => disk.attachedTo === attachedTo).length;
    for (const item of inventory.items) {
      const isKnown =
        recorded.has(item.id) ||
        isKnownByPlace(item) ||
        item.kind === 'other' ||
        ledger.isSomeoneElses(item) ||
        marked.has(inventory.ownerOf(item)) ||
        ledger.isReleased(inventory.ownerOf(item));
      if (!isKnown) broken('nothing of ours is forgotten', `${item.kind} ${item.name}`);
    }
  }

  return {
    onPlatform(inventory) {
      const identities = inventory.items.map(identityOf).filter(Boolean);
      const twice = identities.find((identity, index) => identities.indexOf(identity) !== index);
      if (twice) broken('nothing is made twice', twice);
      // While work goes on, a call that has ended also counts, since its result has yet to be read.
      checkNothingIsForgotten(inventory, () => true);
    },

    atRest(inventory) {
      checkNothingIsForgotten(inventory, isOpen);
      const reboots = world.journal.tasks.filter(({ kind }) => /reboot|^restart$/i.test(kind)).length;
      const asked = ledger.accepted('reboot').length;
      if (reboots > asked) broken('nothing is made twice', `${reboots} reboots for ${asked} operations`);
    },
  };
}
