// More days pass than the platforms' own leases last, perhaps in a pause, and perhaps while a task hangs.
import { HOUR, MINUTE } from '../virtual-clock.ts';
import { askingSteps } from './asking.ts';
import { pauseDuring } from './timekeeping.ts';

const STRIDES = 12;
const STRIDE = 6 * HOUR;

async function stride({ clock, checks }) {
  clock.skip(STRIDE);
  await clock.sleep(4 * MINUTE);
  checks.lookAtPlatform();
  checks.tell('whileDaysPass');
}

async function daysPass({ name, machines, isPaused, hangs }, stage) {
  const { clock, faults, note } = stage;
  await clock.sleep(5 * MINUTE);
  if (hangs) {
    faults.nextTaskTakes = (STRIDES - 1) * STRIDE;
    await askingSteps.ask.play(
      { name, request: { action: 'snapshot', machines, name: 'slow', replace: true } },
      stage,
    );
    await clock.sleep(5 * MINUTE);
    faults.nextTaskTakes = undefined;
  }
  note('Three days pass.');
  async function strides() {
    for (let done = 0; done < STRIDES; done++) await stride(stage);
  }
  await (isPaused ? pauseDuring(strides, stage) : strides());
}

export const daySteps = {
  'days-pass': {
    weight: 0,
    isAwaited: true,
    draw: ({ chance, deployment }) => ({
      machines: deployment.machines.slice(0, 1),
      isPaused: chance.happens(0.5),
      hangs: chance.happens(0.4),
    }),
    play: daysPass,
  },
};
