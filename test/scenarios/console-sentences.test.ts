import { problem, problemStatuses } from '../../model/problem.ts';
import { adviceOn, problemText, problemTitle } from '../../web/words/advice.ts';
import { aboutCpus, aboutDiskGb, aboutMemoryGb, aboutTerm, doubtByLabel } from '../../web/words/doubts.ts';
import { placeText } from '../../web/words/places.ts';
import { eventText, forThePage } from '../../web/words/sentences.ts';
import { linuxServer, startTenure } from '../support/tenure.ts';
import { apiWordsIn } from '../web/api-words.ts';

test('the console turns the service’s own advice into something that can be done on the page', async () => {
  const tenure = await startTenure();
  await tenure.provision(linuxServer('shop', { lease: '1h', protected: true }));
  await tenure.until(async () => (await tenure.deployment()).status === 'expired');
  const shown = ({ message, detail = message, remedy }) => forThePage(detail, tenure.clock.time, remedy);

  const expiry = tenure.published.find(({ type }) => type === 'lease.expired');
  expect(shown(expiry)).toMatch(
    /^The lease of shop ended at [^Z]+ after a grace of 7d\. To keep it, extend its lease\.$/,
  );
  expect(shown(await tenure.refusal('shop', { action: 'destroy' }))).toMatch(
    /would delete something\. Protection is turned off in the settings of shop\.$/,
  );
  expect(shown(await tenure.refusal('shop', { action: 'power-on' }))).toBe(
    'shop has expired. To keep it, extend its lease.',
  );
});

test('a command in a message that 0.1.0 stored stays whole, with its time', () => {
  const text = 'Try: tenure pause --until 2030-01-07T09:00:00Z';

  expect(forThePage(text, 0)).toBe(text);
});

test.each([
  [
    'what the page cannot do is said without a command',
    'discover',
    'It failed. An administrator can look for it on lab later.',
  ],
  ['a remedy that a newer service has added is left out', 'reincarnate', 'It failed.'],
])('%s', (_, kind, text) => {
  expect(forThePage('It failed.', 0, { kind, params: { endpoint: 'lab' } })).toBe(text);
});

test.each([
  ['lead approved remove-machines.', 'lead approved “Remove machine”.'],
  ['lead rejected remove-machines.', 'lead rejected “Remove machine”.'],
])('the history names an action as its button does: %s', (message, text) => {
  expect(eventText({ action: 'remove-machines', message })).toBe(text);
});

test.each(Object.keys(problemStatuses))('the problem %s has a title and advice for people', (code) => {
  const [title, advice] = [problemTitle(problem(code, '')), adviceOn(code)];

  expect(advice).toMatch(/^[A-Z].* .*\.$/);
  expect(apiWordsIn(`${title} ${advice}`)).toEqual([]);
  // What is said of a code that is not known fits only a wrong state.
  expect(advice === adviceOn('of-a-newer-service')).toBe(code === 'wrong-state');
});

test.each([
  ['machines[0].disks[1].sizeGb', 'Machine 1, disk 2, size'],
  ['machines[2].storageProfile', 'Machine 3, storage profile'],
  ['holidays[1]', 'Holiday 2'],
  ['tags.cost.centre', 'Tag cost.centre'],
  ['catalog.inputs.disks[0].size', 'Input disks 1 size'],
])('an error at %s that no field shows is said to be at "%s"', (path, place) => {
  const errors = [{ path, message: 'Required.' }];

  expect(placeText(path)).toBe(place);
  expect(problemText(problem('invalid-input', `${path}: Required.`, { errors }))).toBe(`${place}: Required.`);
});

test.each([
  ['memory', aboutMemoryGb, ['0.008', '512', '2048'], ['', '0.5', '8', '256']],
  ['CPUs', aboutCpus, ['512'], ['', '64']],
  ['a disk', aboutDiskGb, ['10240'], ['', '4096']],
  ['an input of memory in MB', doubtByLabel('Server: Memory (MB)'), ['8'], ['', '8192']],
  ['an input of memory in GB', doubtByLabel('Memory gb'), ['8192'], ['8']],
  ['an input of CPUs', doubtByLabel('Cpu count'), ['2048'], ['8']],
  ['an input of a disk', doubtByLabel('Data disk (GB)'), ['51200'], ['50']],
  ['a term', aboutTerm, ['3m', ' 12 M'], ['', '90m', '3d']],
])('an implausible value for %s is questioned, and a usual one is not', (_, doubt, implausible, usual) => {
  expect([...implausible, ...usual].filter(doubt)).toEqual(implausible);
});
