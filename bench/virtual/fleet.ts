import { MINUTE } from '../../test/simulation/virtual-clock.ts';
import { atLeast, atMost, count, percent, seconds, times } from '../measurement.ts';
import { playMorning } from './play-morning.ts';
import { FLEET_SIZE } from './site.ts';

const minutes = (ms) => `${(ms / MINUTE).toFixed(1)} min`;

/** Two measurements want it. */
let smallMorning;
const playSmall = () => (smallMorning ??= playMorning(FLEET_SIZE));

function rowsOf(morning, ticksToAdmit) {
  const { admittedMs, doneMs, mostAtOnce, concurrency, taskShare, aheadOfPerson, personWaitedMs } = morning;
  return [
    atMost('All are admitted after', admittedMs, ticksToAdmit * MINUTE, seconds),
    { what: 'All are on after', measured: minutes(doneMs) },
    atMost('Most at once, in slots or on the platform', mostAtOnce, concurrency, count),
    atLeast('The platform’s task time, of slot time', taskShare, 0.85, percent),
    atMost('Starts that go ahead of a person’s request', aheadOfPerson, 0, count),
    { what: 'That request waits', measured: seconds(personWaitedMs) },
  ];
}

export const morning = {
  name: 'morning',
  title: `a 07:00 start of ${FLEET_SIZE} deployments, with 20 s tasks, on a virtual clock`,
  measure: async () => rowsOf(await playSmall(), 1),
};

export const scale = {
  name: 'scale',
  title: 'ten times that fleet',
  async measure() {
    const [small, large] = [await playSmall(), await playMorning(10 * FLEET_SIZE)];
    const grows = (what, figure, limit) => atMost(what, large[figure] / small[figure], limit, times);
    return [
      ...rowsOf(large, 3),
      grows('Time, against the small fleet', 'doneMs', 12),
      grows('Processor time, the simulator’s too', 'processorMs', 12),
      grows('Table traffic', 'tableUnits', 12),
      grows('Memory kept, the table’s and the simulator’s too', 'heapBytes', 12),
      grows('A page of the list: processor time', 'pageMs', 1.5),
      grows('A page of the list: read units', 'pageUnits', 1.5),
      atMost('Reads of a tick with nothing due', large.idleTick.reads, small.idleTick.reads, count),
      atMost('Its state transitions', large.idleTick.transitions, 0, count),
    ];
  },
};
