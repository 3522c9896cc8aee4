import { readFileSync } from 'node:fs';
import { manifestOf, whyUnsupported } from '../../functions/platforms/manifests.ts';
import { ActionName } from '../../model/actions.ts';
import { platforms } from '../support/platforms.ts';
import { can } from './abilities.ts';

const [table] = readFileSync('docs/reference/platforms.md', 'utf8').match(/(^\|.*\n)+/m);
const cellsOf = (line) =>
  line
    .split('|')
    .slice(1, -1)
    .map((cell) => cell.trim());
const [heading, , ...rows] = table.trim().split('\n').map(cellsOf);

/** By action, or by the words of a row that names none. */
function documentedFor({ name }) {
  const column = heading.indexOf(name);
  return Object.fromEntries(
    rows.flatMap((row) => (row[0].match(/(?<=`)[a-z-]+(?=`)/g) ?? [row[0]]).map((key) => [key, row[column]])),
  );
}

function abilitiesOf(platform) {
  const { endpoint, catalog } = platform.spec();
  const adapterState = { source: catalog ? 'template' : 'machines' };
  // Only Tenure asks for a renewal.
  const actions = ActionName.options.filter((action) => action !== 'renew-lease');
  return [
    ...actions.map((action) => [action, !whyUnsupported({ platform: endpoint, adapterState }, action)]),
    ['Several snapshots of a machine', !manifestOf(endpoint).holdsOneSnapshot],
    // The scenarios hold a platform to these, whichever it says.
    ['Any number of CPUs and MB', can(platform, 'any size')],
    ['Disks marked keep', can(platform, 'detachable disks')],
  ];
}

test.each(platforms)('the manual’s table says what the manifest of $name allows', (platform) => {
  const inWords = abilitiesOf(platform).map(([ability, has]) => [ability, has ? 'yes' : 'no']);

  expect(documentedFor(platform)).toEqual(Object.fromEntries(inWords));
});
