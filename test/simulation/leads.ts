// Some promises are at stake only in a few histories. A search for one passes over the rest without playing them.
import { LIMITED_TEAM } from './steps/teams.ts';

/** About as many as are played before a history has its operations. */
const early = ({ steps }) => steps.slice(0, 30);

const hasOrder = ({ orders }) => Object.keys(orders).length > 0;
const hasExpiry = (history) => early(history).some(({ request }) => request?.expiresIn);

const leads = {
  'a lease never destroys without warning': (history) =>
    early(history).some(({ name, spec }) => {
      if (spec?.lease?.term !== '2m' || spec.lease.grace === '20m' || spec.protected) return false;
      const has = (kind) => early(history).some((step) => step.name === name && step.kind === kind);
      const noticeMayBeLate = history.faults.includes('webhook-down') && !has('extend');
      return noticeMayBeLate || has('extend-at-the-last-moment');
    }),
  'a destroy is announced again after an outage': ({ restores }) => restores !== undefined,
  'a platform’s lease never ends unannounced': ({ steps }) => steps.some(({ isPaused }) => isPaused),
  'a freeze holds changes': (history) => early(history).some(({ kind }) => kind === 'freeze'),
  'a rollout keeps to its course': (history) =>
    early(history).some(({ terms }) => terms?.batchSize === 1 && terms.maxFailures === 0),
  'every wait ends': ({ steps }) => steps.some(({ hangs }) => hangs),
  'what is someone else’s stays': (history) =>
    early(history).some(
      ({ name, spec }) =>
        spec &&
        !spec.protected &&
        early(history).some(
          (step) =>
            step.name === name &&
            (step.kind === 'they-attach-disk' || (spec.lease && step.kind.startsWith('they-add'))),
        ),
    ),
  'siblings keep their power': (history) =>
    early(history).some(
      ({ name, spec }) =>
        spec?.endpoint === 'vcd' &&
        !(spec.protected || spec.lease || spec.schedule) &&
        early(history).some((step) => step.name === name && step.request?.action === 'remove-machines'),
    ),
  'what is borrowed is not deleted': ({ steps }) =>
    steps.some(({ spec }) => spec?.template?.borrow.length > 0),
  'what a hook handed out is given back': ({ hasHooks }) => hasHooks,
  'a destroy can be undone': ({ undoes }) => undoes !== undefined,
  'machines start in order': hasOrder,
  'machines stop in order': hasOrder,
  'a graceful-only machine is never cut': ({ orders }) =>
    Object.values(orders).some(({ shutdown }) => shutdown === 'graceful-only'),
  'a snapshot stays until it expires': hasExpiry,
  'a snapshot that has expired is deleted': hasExpiry,
  'a quota holds': (history) =>
    early(history).filter(({ request }) => request?.action === 'add-machines').length > 1,
  'a quota holds against templates': ({ templatedTeam }) => templatedTeam.quota.machines % 3 === 2,
  'nothing goes ahead unapproved': ({ team, steps }) =>
    team.approvals.length > 0 && steps.some(({ spec }) => spec?.team === LIMITED_TEAM),
};

export const mayBreak = (promise, history) => leads[promise]?.(history) ?? true;
