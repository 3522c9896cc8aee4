// Switches off each guard in turn, in a copy, and expects the fault simulation to notice.
import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import { runBundled } from './run-bundled.js';

const step = 'functions/lifecycle/step';
const rules = 'functions/rules';

/**
 * The search for each begins at `seed`, which caught it last time and spares playing the histories before.
 * If a change in the code has moved the catch, the search goes on from there, and `seed` is worth updating.
 */
const guards = {
  'find before resending': {
    promise: 'nothing of ours is forgotten',
    seed: 37,
    file: `${step}/follow.ts`,
    from: 'const found = await adapter.find(call);',
    to: "const found = 'not-there'; context.apply(withoutCall, call); return;",
  },
  'counting each change once': {
    promise: 'answers are true',
    seed: 1,
    file: 'functions/lifecycle/search/filing.ts',
    from: 'if (tally) await noteCounted(services, tally.last);',
    to: '',
  },
  'refusing changes in a freeze': {
    promise: 'a freeze holds changes',
    seed: 2,
    file: 'functions/lifecycle/admission/freezes.ts',
    from: 'if (!freeze) return undefined;',
    to: 'return undefined;',
  },
  'halting a rollout': {
    promise: 'a rollout keeps to its course',
    seed: 300,
    file: `${rules}/rollouts/course.ts`,
    from: 'counted.round.failures > maxFailures',
    to: 'false',
  },
  'saving which hooks are owed': {
    promise: 'what a hook handed out is given back',
    seed: 4,
    file: `${rules}/hooks/departures.ts`,
    from: '[...owed, ...owedNow]',
    to: 'owed',
  },
  'reporting only what has gone': {
    promise: 'what a hook handed out is given back',
    seed: 11,
    file: `${rules}/hooks/departures.ts`,
    from: 'isDestroyed ? known : known.filter(hasGone)',
    to: 'known',
  },
  'the undo window': {
    promise: 'a destroy can be undone',
    seed: 65,
    file: `${rules}/leases/recycling.ts`,
    from: 'observed.latest?.exists ? secondsIn(window) : 0',
    to: '0',
  },
  'the holder check': {
    promise: 'one operation at a time',
    seed: 9,
    file: `${step}/context.ts`,
    from: 'stored?.value.work.queue[0]?.id !== ticket.operationId || run?.execution !== execution',
    to: '!run',
  },
  'saving on condition of the version read': {
    promise: 'nothing is made twice',
    seed: 24,
    file: `${step}/context.ts`,
    from: 'this.services.store.deployments.write(this.record, this.version)',
    to: 'this.services.store.deployments.replace(this.record.name, () => this.record)',
  },
  'the read-back': {
    promise: 'succeeded means true',
    seed: 29,
    file: `${step}/effect.ts`,
    from: 'const wait = allowForLag(context)',
    to: "return 'stage-done'; const wait = 0",
  },
  'detaching what is kept': {
    promise: 'what must stay is not deleted',
    seed: 7,
    file: `${rules}/goals/removing.ts`,
    from: '[disk.keep, disk.foreign,',
    to: '[disk.foreign,',
  },
  'leaving others’ disks alone': {
    promise: 'what is someone else’s stays',
    seed: 77,
    file: `${rules}/goals/removing.ts`,
    from: '[disk.keep, disk.foreign,',
    to: '[disk.keep,',
  },
  'sparing what is borrowed': {
    promise: 'what is borrowed is not deleted',
    seed: 2,
    file: 'functions/platforms/azure/ledger.ts',
    from: '{ ...entry, notOwnedReason: reasons.borrowed }',
    to: 'entry',
  },
  protection: {
    promise: 'what must stay is not deleted',
    seed: 7,
    file: `${rules}/status/allowed.ts`,
    from: 'deletes && record.desired.protected',
    to: 'false',
  },
  'stopping only the machine that is removed': {
    promise: 'siblings keep their power',
    seed: 1207,
    file: 'functions/platforms/vcd/choose-power.ts',
    from: 'if (!first.inTeardown)',
    to: 'if (false)',
  },
  'confirming absence': {
    promise: 'destroyed means absent',
    seed: 38,
    file: `${step}/index.ts`,
    from: 'context.apply(conclude,',
    to: "if (operation.action === 'destroy' && error?.code === 'no-effect') { error = undefined; context.record = { ...context.record, observed: { ...context.record.observed, latest: undefined } }; } context.apply(conclude,",
  },
  'resuming from the tick': {
    promise: 'every operation ends',
    seed: 3,
    file: 'functions/lifecycle/automation/tick.ts',
    from: 'await resume(services, found);',
    to: '',
  },
  'waiting for a slot': {
    promise: 'work stays within concurrency',
    seed: 500,
    file: 'functions/lifecycle/queue/slots.ts',
    from: 'slots.holders.length < slotCount(services, endpoint)',
    to: 'true',
  },
  'keeping an event until the bus has it': {
    promise: 'every change has its event',
    seed: 1,
    file: 'functions/lifecycle/queue/settle.ts',
    from: '!sent.has(id)',
    to: 'false',
  },
  'checking a lease again as its destroy begins': {
    promise: 'a lease never destroys without warning',
    seed: 181,
    file: `${step}/advance.ts`,
    from: 'const policyContext = await policyContextReader(services)(record);',
    to: "if (operation.action === 'destroy') return; const policyContext = await policyContextReader(services)(record);",
  },
  'waiting for the notice to be delivered': {
    promise: 'a lease never destroys without warning',
    seed: 497,
    file: `${rules}/automation/entries.ts`,
    from: 'sentAt: now',
    to: 'sentAt: now, deliveredAt: now',
  },
  'holding a lease’s destroy for what others have added': {
    promise: 'what is someone else’s stays',
    seed: 167,
    file: `${rules}/inventory/strangers.ts`,
    from: 'return placedStrangersIn(record).map(',
    to: 'return [].map(',
  },
  'announcing a destroy again': {
    promise: 'a destroy is announced again after an outage',
    seed: 317,
    file: `${rules}/automation/heartbeat.ts`,
    from: 'wasDown ? now : last.resumedAt',
    to: 'last.resumedAt',
  },
  'renewing and warning through a pause': {
    promise: 'a platform’s lease never ends unannounced',
    seed: 19,
    file: `${rules}/automation/agenda.ts`,
    from: 'isPaused(context) && stopsStartsOrDeletes(task)',
    to: 'isPaused(context)',
  },
  'binding a request to its plan': {
    promise: 'what is done is what was shown',
    seed: 104,
    file: `${rules}/plan/losses.ts`,
    from: 'if (more.length === 0) return;',
    to: 'return;',
  },
  'the deadline for a task': {
    promise: 'every wait ends',
    seed: 141,
    file: `${rules}/operations/waits.ts`,
    from: 'task: 2 * DAY,',
    to: '',
  },
  'telling Tenure’s own power changes from others’': {
    promise: 'a recorded cause is true',
    seed: 1,
    file: `${rules}/automation/power-changes.ts`,
    from: 'ownCause(record, machine) ?? ',
    to: '',
  },
  'counting open requests against a quota': {
    promise: 'a quota holds',
    seed: 1698,
    file: 'functions/lifecycle/teams/quotas.ts',
    from: '({ isOpen }) => isOpen',
    to: '() => false',
  },
  'sizing a template before it is built': {
    promise: 'a quota holds against templates',
    seed: 17,
    file: `${rules}/teams/growth.ts`,
    from: 'if (lookups.additions) return addedByPlatform(lookups, machines);',
    // A size that is merely unknown waits for an approver, which keeps the promise.
    to: 'return [];',
  },
  'keeping what needs an approval out of the queue': {
    promise: 'nothing goes ahead unapproved',
    seed: 32,
    file: 'functions/lifecycle/queue/commit.ts',
    from: 'lapsesAt && !record.gone',
    to: 'false',
  },
  'waiting out a start delay': {
    promise: 'machines start in order',
    seed: 13,
    file: `${rules}/goals/sequence.ts`,
    from: 'turn.heldBy.length + turn.delays.length === 0',
    to: 'turn.heldBy.length === 0',
  },
  'stopping what depends on a machine first': {
    promise: 'machines stop in order',
    seed: 12,
    file: `${rules}/goals/sequence.ts`,
    from: '({ heldBy }) => heldBy.length === 0',
    to: '() => true',
  },
  'waiting for a snapshot’s expiry': {
    promise: 'a snapshot stays until it expires',
    seed: 7,
    file: `${rules}/inventory/snapshots.ts`,
    from: 'addSeconds(item.takenAt, item.keepForSeconds)',
    to: 'item.takenAt',
  },
  'saving a snapshot’s expiry with its call': {
    promise: 'a snapshot that has expired is deleted',
    seed: 22,
    file: `${step}/decide.ts`,
    from: 'withExpiries(unsent, changes)',
    to: 'unsent',
  },
  'filing each hour once': {
    promise: 'the hours are true',
    seed: 48,
    file: `${rules}/cost/months.ts`,
    from: 'Math.max(from, record.until)',
    to: 'from',
  },
  'encrypting requests': {
    promise: 'no secret gets out',
    seed: 1,
    file: 'functions/lifecycle/admission/admit.ts',
    from: "reason: 'reason' in request ? request.reason : operationRequest.reason",
    to: 'reason: JSON.stringify(request)',
  },
};

const [wanted = ''] = process.argv.slice(2);
const chosen = Object.entries(guards).filter(([guard]) => guard.includes(wanted));
if (chosen.length === 0) throw new Error(`No guard has "${wanted}" in its name.`);

await pLimit(availableParallelism()).map(chosen, async ([guard, { promise, seed = 1, ...patch }]) => {
  const { printed } = await runBundled(
    'test/simulation/main.ts',
    ['--from', `${seed}`, '--count', '1500', '--jobs', '1', '--until', promise],
    patch,
  );
  const found = printed.match(/^Seed \d+ breaks "[^"]+"/gm)?.find((line) => line.endsWith(`"${promise}"`));
  console.log(`Without ${guard}: ${found ?? `NOT NOTICED. It should break "${promise}".`}`);
  if (!found) process.exitCode = 1;
});
