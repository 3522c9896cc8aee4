// What a trial asks of its deployment, in an order in which each step leaves the next one possible.
import type { ActionRequest, RequestTo } from '../../model/actions.ts';
import type { Deployment } from '../../model/api.ts';
import type { Inputs } from '../../model/fields.ts';
import type { DeploymentSpec } from '../../model/spec.ts';

/** What a trial cannot safely choose by itself. */
export interface Choices {
  size?: string;
  run?: string;
  input?: Inputs;
}

export interface Scene extends Choices {
  spec: DeploymentSpec;
  deployment: Deployment;
  /** The machine that the trial works on, as it is now. */
  machine: Deployment['machines'][number];
  /** The id of the disk that the trial has detached, while there is one. */
  keptDisk?: string;
}

type TrialAction = ActionRequest['action'];

/** The action's fields, or why it is left out. */
type Fields<Action extends TrialAction> = Omit<RequestTo<Action>, 'action'> | string;

export interface Step {
  action: TrialAction;
  fieldsIn: (scene: Scene) => object | string;
}

const step = <Action extends TrialAction>(
  action: Action,
  fieldsIn: (scene: Scene) => Fields<Action>,
): Step => ({ action, fieldsIn });

const [DISK, LOOSE_DISK, SNAPSHOT] = ['trial', 'trial-loose', 'trial'];

const onMachine = ({ machine }: Scene) => ({ machines: [machine.platformId] });
const extraName = ({ deployment }: Scene) => `extra-${deployment.name.slice(-6)}`;

const onDisk = (scene: Scene, disk: string) =>
  scene.machine.disks.some(({ name }) => name === disk)
    ? { ...onMachine(scene), disk }
    : 'This step needs a disk that an earlier step did not provide.';

const onSnapshot = (scene: Scene) =>
  scene.machine.snapshots.length > 0
    ? onMachine(scene)
    : 'This step needs a snapshot that an earlier step did not take.';

export const steps: Step[] = [
  step('refresh', () => ({})),
  step('power-off', onMachine),
  step('resize', (scene) => ({
    ...onMachine(scene),
    ...(scene.size ? { size: scene.size } : { cpus: (scene.machine.cpus ?? 1) + 1 }),
    allowRestart: true,
  })),
  step('power-on', onMachine),
  step('reboot', onMachine),
  step('reset', onMachine),
  step('suspend', onMachine),
  step('power-on', onMachine),
  // Before the disks, since a snapshot and a detachable disk rule each other out.
  step('snapshot', (scene) => ({ ...onMachine(scene), name: SNAPSHOT })),
  step('revert-snapshot', onSnapshot),
  step('delete-snapshot', onSnapshot),
  step('power-on', onMachine),
  step('add-disk', (scene) => ({ ...onMachine(scene), name: DISK, sizeGb: 4 })),
  step('grow-disk', (scene) => withFields(onDisk(scene, DISK), { sizeGb: 8, allowRestart: true })),
  step('remove-disk', (scene) => onDisk(scene, DISK)),
  step('add-disk', (scene) => ({ ...onMachine(scene), name: LOOSE_DISK, sizeGb: 4, keep: true })),
  step('detach-disk', (scene) => onDisk(scene, LOOSE_DISK)),
  step('attach-disk', (scene) =>
    scene.keptDisk
      ? { ...onMachine(scene), disk: scene.keptDisk }
      : 'This step needs a disk that an earlier step did not provide.',
  ),
  step('remove-disk', (scene) => onDisk(scene, LOOSE_DISK)),
  step('add-machines', (scene) => {
    const { image, size, cpus, memoryMb, networks } = scene.spec.machines?.[0] ?? {};
    if (!image) return 'The file lists no machine with an image, to make another like it.';
    const like = { image, size, cpus, memoryMb, networks: networks?.map(({ name }) => ({ name })) };
    return { machines: [{ name: extraName(scene), ...like }] };
  }),
  step('remove-machines', (scene) =>
    scene.deployment.machines.some(({ name }) => name === extraName(scene))
      ? { machines: [extraName(scene)] }
      : 'This step needs a machine that an earlier step did not add.',
  ),
  step('update-inputs', ({ input }) =>
    input
      ? { inputs: input, allowRestart: true, allowDataLoss: true }
      : 'Name an input to change with --input.',
  ),
  step('run', (scene) =>
    scene.run
      ? { ...onMachine(scene), name: scene.run }
      : 'Name one of the platform’s own actions with --run.',
  ),
  step('repair-drift', () => ({})),
  step('accept-drift', () => ({})),
  step('extend-lease', () => ({ by: '1m' })),
  step('renew-lease', ({ deployment }) =>
    deployment.lease.platformExpiresAt ? {} : 'The platform has set no lease.',
  ),
];

function withFields<Base extends object, More>(base: Base | string, more: More) {
  return typeof base === 'string' ? base : { ...base, ...more };
}
