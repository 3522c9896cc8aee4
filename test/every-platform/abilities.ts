// What a platform may be unable to do. It says so in `lacks`, and is then held to refusing that, with a reason.
import { fromNow, startQuickly } from '../support/platforms.ts';

/** For each ability, requests that need it, on a deployment of one running machine that has a snapshot. */
const requestsNeeding = {
  'detachable disks': () => [
    { action: 'add-disk', name: 'data', sizeGb: 20, keep: true },
    { action: 'detach-disk', disk: 'data' },
    { action: 'attach-disk', disk: 'data' },
  ],
  'add-machines': () => [{ action: 'add-machines', machines: [{ name: 'extra', image: 'ubuntu' }] }],
  'remove-machines': ({ name }) => [{ action: 'remove-machines', machines: [name] }],
  'any size': () => [{ action: 'resize', cpus: 3, allowRestart: true }],
  'revert-snapshot': () => [{ action: 'revert-snapshot' }],
  reset: () => [{ action: 'reset' }],
  suspend: () => [{ action: 'suspend' }],
};

/** Whether a scenario may take a step. Where it may not, `testRefusals` covers that step. */
export function can({ lacks = [] }, ability) {
  return !lacks.includes(ability);
}

/** `test`, for a scenario that makes no sense without an ability. */
export function testWith(platform, ability) {
  if (!(ability in requestsNeeding)) throw new Error(`There is no ability "${ability}".`);
  return can(platform, ability) ? test : () => undefined;
}

/** Stands in for every step and scenario that a platform is excused from. */
export function testRefusals({ spec, lacks = [] }) {
  if (lacks.length === 0) return;
  test(`what it lacks is refused as unsupported, before anything is sent: ${lacks.join(', ')}`, async () => {
    const tenure = await startQuickly();
    const [machine] = (await tenure.provision(spec())).machines;
    await tenure.succeed('lab', { action: 'snapshot' });
    const since = await fromNow(tenure);

    for (const request of lacks.flatMap((ability) => requestsNeeding[ability](machine))) {
      expect({ request, ...(await tenure.refusal('lab', request)) }).toMatchObject({
        request,
        code: 'unsupported',
        // A reason, and then the nearest alternative.
        detail: expect.stringMatching(/\. \S/),
      });
    }

    expect((await since()).tasks).toEqual([]);
  });
}

/** How to ask for a size: by the `fields` that change or, where there are only named sizes, by the name of the whole. */
export function askingFor(platform, { cpus, memoryMb }, fields = { cpus, memoryMb }) {
  return can(platform, 'any size')
    ? { size: undefined, ...fields }
    : { size: platform.sizeNames[`${cpus}x${memoryMb}`] };
}

/** The receipt of a deployment of one machine, all of which had one outcome. */
export function eachPart({ looseParts }, outcome) {
  return ['machine', 'disk', ...(looseParts ? ['other'] : []), 'deployment'].map(
    (kind) => `${kind} ${outcome}`,
  );
}
