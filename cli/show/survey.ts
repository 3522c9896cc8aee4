import type { Reading } from '../../model/survey.ts';
import { countOf, diskSizeText } from '../../model/wording.ts';
import type { Survey } from '../survey/survey.ts';
import { type Colors, plain } from '../terminal.ts';
import { endpointCheck } from './checkup.ts';
import { paragraphs, table } from './format.ts';

const sizesOf = (disks: Reading['looseDisks']) => disks.map(({ sizeGb }) => diskSizeText(sizeGb)).join(', ');

function rowsOf({ name, placement, machines, looseDisks }: Reading) {
  const instead = looseDisks.length > 0 ? '(loose disk)' : '';
  if (machines.length === 0) return [[name, placement, instead, '', '', '', sizesOf(looseDisks)]];
  return machines.map(({ cpus, memoryMb, ...machine }) => [
    ...[name, placement, machine.name, machine.power],
    ...[cpus, memoryMb, sizesOf(machine.disks), machine.addresses.join(', ')],
  ]);
}

export function surveyReport(colors: Colors, survey: Survey): string {
  const { readings, unlisted } = survey;
  const headings = ['name', 'placement', 'machine', 'power', 'cpus', 'memory mb', 'disks', 'addresses'];
  const doubts = readings.flatMap(({ name, doubts: own }) =>
    own.map((doubt) => `${colors.red('✗')} ${plain(name)}: ${plain(doubt)}`),
  );
  const understood = readings.filter((reading) => reading.doubts.length === 0).length;
  const machines = countOf(readings.flatMap((reading) => reading.machines).length, 'machine');
  const summary =
    readings.length === 0
      ? 'The account sees no deployment and no loose disk.'
      : `Tenure understood ${understood} of ${readings.length} deployments and loose disks in full, and saw ${machines}.`;
  return paragraphs(
    endpointCheck(colors, survey),
    readings.length > 0 && table(colors, headings, readings.flatMap(rowsOf)),
    doubts.join('\n'),
    unlisted ? `${colors.red('✗')} Nothing was read. ${plain(unlisted)}` : `${summary} Nothing was changed.`,
  );
}
