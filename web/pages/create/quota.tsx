import type { TeamView } from '../../../model/teams.ts';
import { memoryText } from '../../../model/wording.ts';
import { Card, Facts } from '../../ui/layout.tsx';

const measures = [
  ['machines', 'Machines', String],
  ['cpus', 'CPUs', String],
  ['memoryMb', 'Memory', memoryText],
  ['diskGb', 'Disks', (size: number) => `${size} GB`],
] as const;

export function Quota({ team: { name, usage, quota } }: { team: TeamView }) {
  const facts = measures.map(([measure, title, text]) => {
    const [used, limit] = [usage[measure], quota[measure]];
    const shown =
      limit === undefined ? (
        `${text(used)}, with no limit`
      ) : (
        <>
          {text(used)} of {text(limit)}
          <progress value={used} max={limit} aria-label={`${title} in use`} />
        </>
      );
    return [title, shown] as const;
  });
  return (
    <Card title={`What the team ${name} has`}>
      <Facts of={Object.fromEntries(facts)} />
    </Card>
  );
}
