import { LIMITED_TEAM, TEMPLATED_TEAM } from '../steps/teams.ts';

/** A team never has more machines on the platforms than its quota, and what needs an approval never begins without. */
export function teams({ history: { team, templatedTeam }, ledger, broken }) {
  if (!team) return {};
  function checkQuota(inventory, owner, { quota }, promise) {
    const machines = [...ledger.specs.values()]
      .filter((spec) => spec.team === owner && !ledger.isReleased(spec.name))
      .flatMap(({ name }) => inventory.machinesOf(name))
      .filter(({ id }) => !ledger.strangers.has(id));
    if (machines.length > quota.machines)
      broken(promise, `${machines.map(({ name }) => name)} are more than ${quota.machines}`);
  }
  const unsized = new Set();
  // A size that could not be known may pass the quota once it is approved. Only administrators retry here, and that is their approval.
  const hasApprovedASize = () =>
    [...ledger.approvers.keys(), ...ledger.retries.values()].some(
      (id) => ledger.actions.get(id)?.endsWith('update-inputs') || unsized.has(id),
    );

  return {
    onPlatform(inventory) {
      checkQuota(inventory, LIMITED_TEAM, team, 'a quota holds');
      if (templatedTeam && !hasApprovedASize())
        checkQuota(inventory, TEMPLATED_TEAM, templatedTeam, 'a quota holds against templates');
    },

    onRecord({ name, team: owner, work }) {
      for (const { id, action } of work.pending) if (action === 'provision') unsized.add(id);
      const unapproved = work.queue.find(
        ({ id, action, trigger, scheduledTask }) =>
          // Under an undo window, the approval is for the request that opens it.
          team.approvals.includes(action === 'recycle' ? 'destroy' : action) &&
          !(action === 'destroy' && scheduledTask && ledger.undo?.name === name) &&
          (ledger.approvers.get(id) ?? []).length < (trigger === 'console' ? 2 : 1),
      );
      // Destroying again what is gone does nothing, and needs nobody's yes.
      if (owner === LIMITED_TEAM && unapproved && !ledger.records.get(name)?.gone)
        broken('nothing goes ahead unapproved', `${unapproved.action} of ${name}`);
    },
  };
}
