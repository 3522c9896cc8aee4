import { isInCustody } from '../../rules/inventory/import.ts';
import { revised } from '../../rules/revise.ts';
import { Owners } from '../import/owners.ts';
import { vanished } from '../import/survey.ts';
import { rememberEndpoints } from '../endpoints/names.ts';
import { look } from './look.ts';
import type { Move, StepContext } from './context.ts';

/** The whole of an import: it wins what admission found, and reads it back. It makes no call. */
export async function takeOver(context: StepContext): Promise<Move> {
  const { services, record, payload } = context;
  const { importedItems = [] } = payload;

  // An imported disk is filed under this name.
  await rememberEndpoints(services, [record]);

  // In one order, so that two imports cannot each win a part and both fail.
  const owners = new Owners(services, record.endpoint);
  const wanted = importedItems.filter(isInCustody).sort((a, b) => (a.platformId < b.platformId ? -1 : 1));
  for (const item of wanted) await owners.win(item, record);

  context.apply(revised, { observed: { inventory: importedItems } });
  const { exists, looseDisks } = await look(context);
  if (!exists && looseDisks.length === 0) throw vanished(record.keptDisk ?? record);
  return 'stage-done';
}
