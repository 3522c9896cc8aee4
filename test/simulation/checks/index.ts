import { inspect } from 'node:util';
import { accounting } from './accounting.ts';
import { borrowed } from './borrowed.ts';
import { causes } from './causes.ts';
import { drift } from './drift.ts';
import { events } from './events.ts';
import { hooks } from './hooks.ts';
import { order } from './order.ts';
import { ownership } from './ownership.ts';
import { platformLeases } from './platform-leases.ts';
import { records } from './records.ts';
import { rollouts } from './rollouts.ts';
import { secrets } from './secrets.ts';
import { shown } from './shown.ts';
import { slots } from './slots.ts';
import { snapshots } from './snapshots.ts';
import { success } from './success.ts';
import { teams } from './teams.ts';
import { timekeeping } from './timekeeping.ts';
import { turns } from './turns.ts';
import { undo } from './undo.ts';
import { untouched } from './untouched.ts';
import { usage } from './usage.ts';
import { waits } from './waits.ts';

/**
 * A check is a function of the stage. It calls `broken(promise, detail)`, and answers with the hooks that it needs:
 * - `onText(text)`: anything that is stored, logged, published, answered or passed between states
 * - `onRequest(request)`: a request on its way to a platform
 * - `onFlaw(flaw)`: an untidy answer on its way back
 * - `onRecord(record, before)`: a write of a deployment
 * - `onPlatform(inventory)`: after each change at a platform, and after each `onOutcome`
 * - `onOutcome({ id, record, outcome, request, inventory })`: an operation ends. Only what a step asked for has a `request`
 * - `onRelease(leases)`: the model IPAM takes addresses back
 * - `afterMeddling(inventory)`: someone else has acted
 * - `whileDaysPass()`: every six hours, in the histories that last for days
 * - `whileSettling()`: every two minutes, from when the faults stop
 * - `atRest(inventory)`: the faults have stopped, all work has ended and every deployment has been refreshed
 * - `atEnd(inventory)`: all that was left has been destroyed
 * - `onUsage(report)`: after that, the report of the whole history by deployment
 */
const checks = [
  secrets,
  turns,
  slots,
  accounting,
  success,
  untouched,
  borrowed,
  records,
  events,
  timekeeping,
  drift,
  teams,
  ownership,
  shown,
  causes,
  platformLeases,
  waits,
  rollouts,
  order,
  snapshots,
  hooks,
  undo,
  usage,
];

/** Tells the checks what happens. */
export class Checks {
  judged = new Set();

  constructor(public stage) {
    this.hooks = new Map(checks.map((check) => [check, check(stage)]));
  }

  /** An older table lacks the events and the operations since its backup, and takes their results for drift. */
  afterRestore() {
    for (const check of [events, drift, causes, accounting, usage]) this.hooks.delete(check);
  }

  tell(hook, ...given) {
    for (const hooks of this.hooks.values()) hooks[hook]?.(...given);
  }

  leaves(value) {
    this.tell('onText', JSON.stringify(value ?? ''));
  }

  logged(level, message, fields) {
    const text = `${message} ${inspect(fields, { depth: null, maxStringLength: null })}`;
    this.tell('onText', text);
    if (level === 'error') this.stage.broken('nothing fails unexpectedly', text.slice(0, 900));
  }

  lookAtPlatform() {
    const inventory = this.stage.ledger.inventory();
    this.tell('onPlatform', inventory);
    return inventory;
  }

  afterWrite({ sk, data }) {
    this.tell('onText', data);
    if (sk === 'operation') this.stage.ledger.noteOperation(JSON.parse(data));
    if (sk === 'deployment') this.afterRecord(JSON.parse(data));
  }

  afterRecord(record) {
    const { clock, ledger, note } = this.stage;
    this.tell('onRecord', record, ledger.records.get(record.name));
    ledger.noteRecord(record);
    for (const { id, outcome } of record.outbox.ended.filter(({ id }) => !this.judged.has(id))) {
      this.judged.add(id);
      const request = ledger.requests.get(id);
      note(
        `${record.name}: ${request?.action ?? this.stage.ledger.actions.get(id)} ${outcome.status} ${outcome.error?.detail ?? ''}`,
      );
      if (request?.spec && outcome.status === 'succeeded' && !ledger.built.has(record.name))
        ledger.built.set(record.name, clock.now());
      const inventory = ledger.inventory();
      this.tell('onOutcome', { id, record, outcome, request, inventory });
      this.tell('onPlatform', inventory);
    }
  }
}
