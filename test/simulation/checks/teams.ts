import { LIMITED_TEAM } from '../steps/teams.ts';

/** A team never has more machines on the platforms than its quota, and what needs an approval never begins without. */
export function teams({ history: { team }, ledger, broken }) {
  if (!team) return {};
  return {
    onPlatform(inventory) {
      const machines = [...ledger.specs.values()]
        .filter((spec) => spec.team === LIMITED_TEAM && !ledger.isReleased(spec.name))
        .flatMap(({ name }) => inventory.machinesOf(name));
      if (machines.length > team.quota.machines)
        broken('a quota holds', `${machines.map(({ name }) => name)} are more than ${team.quota.machines}`);
    },

    onRecord({ name, team: owner, work }) {
      const unapproved = work.queue.find(
        ({ id, action, trigger }) =>
          team.approvals.includes(action) &&
          (ledger.approvers.get(id) ?? []).length < (trigger === 'console' ? 2 : 1),
      );
      // Destroying again what is gone does nothing, and needs nobody's yes.
      if (owner === LIMITED_TEAM && unapproved && !ledger.records.get(name)?.gone)
        broken('nothing goes ahead unapproved', `${unapproved.action} of ${name}`);
    },
  };
}
