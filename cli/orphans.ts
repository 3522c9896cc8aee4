// Deployments whose file has gone. They are only ever named: a file can be missing for many reasons.
import type { Deployment } from '../model/api.ts';
import type { SpecFile } from './planning.ts';
import { select, type Selection } from './selecting.ts';
import type { Session } from './session.ts';
import { deploymentList } from './show/deployments.ts';
import { listingText, paragraphs } from './show/format.ts';
import type { Colors } from './terminal.ts';

export async function orphansAmong(
  session: Session,
  selection: Selection,
  sources: SpecFile[],
): Promise<Deployment[]> {
  const described = new Set(sources.map(({ value }) => value.name.toLowerCase()));
  return (await select(session, selection)).filter(({ name }) => !described.has(name.toLowerCase()));
}

export function orphansText(colors: Colors, orphans: Deployment[]): string {
  if (orphans.length === 0) return 'Every deployment has a file.';
  return paragraphs(
    'No file describes these, and applying leaves them as they are:',
    listingText(colors, deploymentList(orphans)),
    'To delete one, run tenure destroy NAME. To get its file back, run tenure export NAME.',
  );
}
