import { writeFileSync } from 'node:fs';
import { readSpec } from '../../files/spec.ts';
import { blaming } from '../blame.ts';
import { Exit, exitCodes } from '../exit.ts';
import { present, type Session } from '../session.ts';
import { trialLine, trialSummary } from '../show/checkup.ts';
import { recording } from '../survey/recording.ts';
import { Trial, type TrialOptions } from './trial.ts';

export type TrialArguments = Omit<TrialOptions, 'onLine'> & { report: string; record?: string };

export async function runTrial(session: Session, file: string, options: TrialArguments): Promise<void> {
  const { terminal, client } = session;
  const source = readSpec(file, terminal.env);
  const broughtBack = (source.value.machines ?? []).flatMap(({ disks = [] }, at) =>
    disks.flatMap(({ id }, index) => (id ? `machines[${at}].disks[${index}].id` : [])),
  );
  if (broughtBack.length > 0)
    throw source.blame(
      broughtBack.map((path) => ({ path, message: 'A trial would delete this kept disk.' })),
    );

  const { endpoint } = source.value;
  if (!endpoint || source.value.offering)
    throw source.blame([
      {
        path: 'offering',
        message:
          'A trial takes actions that an offering would refuse. Give a deployment file that names no offering.',
      },
    ]);

  const trial = new Trial(session, source.value, {
    ...options,
    onLine: (line) => terminal.say(trialLine(terminal.colors, line)),
  });
  // A wrong file, or a report that cannot be written, shows before anything is made.
  await blaming(source, () => client.planApply(trial.spec));
  writeFileSync(options.report, '');

  function onInterrupt() {
    terminal.say(`\nRemoving ${trial.spec.name}. Interrupt again to leave it to its lease.`);
    void trial.stop();
  }
  terminal.say(`Trying every action on ${trial.spec.name}, at ${endpoint}.`);
  process.once('SIGINT', onInterrupt);
  const { record, size, input: inputs, run } = options;
  const recorded = {
    file: record,
    endpoint,
    trial: { spec: trial.spec, size, inputs, run },
  };
  const report = await recording(session, recorded, async () => {
    // The checks log in afresh, so that a recording has the login and the platform's version too.
    if (record) await client.checkEndpoint(endpoint, trial.spec.placement);
    return trial.run();
  }).finally(() => process.off('SIGINT', onInterrupt));

  writeFileSync(options.report, `${JSON.stringify(report, null, 2)}\n`);
  present(session, report, () => trialSummary(report, options.report));
  if (!report.ok) throw new Exit(exitCodes.failed);
}
