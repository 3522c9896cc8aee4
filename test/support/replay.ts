// Plays a file from `tenure doctor --record` in place of a platform, so that a user's report can be a test.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { Trial } from '../../cli/trial/trial.ts';
import { survey } from '../../cli/survey/survey.ts';
import { bearer, TenureClient } from '../../client/index.ts';
import { NoAnswer } from '../../functions/platforms/transport.ts';
import { rewriteBody } from '../../local/recording/fields.ts';
import { temporaryFolder } from './cleanup.ts';
import { startTenure } from './tenure.ts';

const WORD = /[\p{L}\p{N}]+/gu;
/** A stand-in, or an id that Tenure drew. The run that replays has words of its own in their places. */
const isFree = (word) => /^((anon|removed)\d+|[\da-f]{4,})$/i.test(word);
const isLogin = ({ url }) => /login|token|session|authorize/i.test(new URL(url).pathname);
const wordsOf = (text) => text.toLowerCase().match(WORD) ?? [];
const routeOf = ({ method, url }) =>
  wordsOf(`${method} ${decodeURIComponent(url.replace(/\d{4}-\d\d-\d\dT[^&]*?Z/g, ''))}`);

function fieldsOf(body = '') {
  const fields = [];
  rewriteBody(body, undefined, (field, value) => (fields.push([field, value]), value));
  return fields;
}

class Replay {
  /** The last entry that was played. The platform's state is as it was then. */
  now = -1;
  played = new Set();
  /** What this run says for each free word of the recording. */
  said = new Map();
  unanswered = [];

  constructor(entries) {
    this.entries = entries.map((entry, index) => ({ ...entry, index, route: routeOf(entry.request) }));
  }

  send = async (request) => {
    const route = routeOf(request);
    const entry = this.choose(request, route);
    // The recorded session was only renewed, and this run has none to renew.
    if (!entry && isLogin(request)) return { status: 200, headers: {}, body: '{"refresh_token": "any"}' };
    if (!entry) {
      this.unanswered.push(`${request.method} ${request.url}`);
      throw new NoAnswer('ECONNREFUSED', 'the recording has no such request');
    }
    this.played.add(entry);
    if (!isLogin(request)) this.now = Math.max(this.now, entry.index);
    this.learn(entry.route, route);
    const recorded = fieldsOf(entry.request.postData?.text);
    for (const [field, value] of fieldsOf(request.body)) {
      const at = recorded.findIndex(([other]) => other === field);
      if (at < 0) continue;
      const words = wordsOf(recorded.splice(at, 1)[0][1]);
      this.learn(words, words.length === 1 ? [value] : (value.match(WORD) ?? []));
    }

    const { status, statusText, headers, content } = entry.response;
    if (status === 0) throw new NoAnswer('ECONNRESET', statusText);
    const inOurWords = (text) => text.replaceAll(WORD, (word) => this.said.get(word.toLowerCase()) ?? word);
    const ownHeaders = headers.map(({ name, value }) => [name, inOurWords(value)]);
    return { status, headers: Object.fromEntries(ownHeaders), body: inOurWords(content.text) };
  };

  /** A change gets its next recorded answer. A read gets its next one before the next change, or else its latest. */
  choose(request, route) {
    const fitting = (fits) =>
      this.entries.filter(
        (entry) =>
          entry.route.length === route.length && entry.route.every((word, at) => fits(word, route[at])),
      );
    const isSame = (word, ours) => (this.said.get(word) ?? word).toLowerCase() === ours;
    const exact = fitting(isSame);
    const found =
      exact.length > 0
        ? exact
        : fitting((word, ours) => isSame(word, ours) || (isFree(word) && !this.said.has(word)));
    if (request.method !== 'GET') return found.find((entry) => !this.played.has(entry)) ?? found.at(-1);

    const nextChange = this.entries.find(
      ({ index, request: other }) => index > this.now && other.method !== 'GET' && !isLogin(other),
    );
    const sofar = found.filter(({ index }) => index < (nextChange?.index ?? Infinity));
    return sofar.find(({ index }) => index > this.now) ?? sofar.at(-1) ?? found[0];
  }

  learn(recorded, ours) {
    if (recorded.length !== ours.length) return;
    recorded.forEach((word, at) => isFree(word) && !this.said.has(word) && this.said.set(word, ours[at]));
  }
}

/** A client whose operations come back finished, which spares the real time that polling takes. */
export function clientWithoutWaits(tenure) {
  const client = new TenureClient(tenure.service.url, bearer(tenure.service.token));
  for (const method of ['provision', 'act', 'deleteKeptDisk']) {
    const begin = client[method].bind(client);
    client[method] = async (...args) => tenure.finish(await begin(...args));
  }
  return client;
}

/** Runs the recorded survey or trial again, and answers with its report and the requests that had no answer. */
export async function replay({ log: { entries, _tenure } }) {
  const {
    endpoint: { name, ...endpoint },
    credentials,
    trial,
  } = _tenure;
  const file = path.join(temporaryFolder(), 'credentials.json');
  writeFileSync(file, JSON.stringify(credentials));
  const { send, unanswered } = new Replay(entries);
  const config = { endpoints: { [name]: { ...endpoint, credentials: { file } } } };
  const tenure = await startTenure({ config, transportFor: () => send });
  tenure.clock.jumpTo(Math.max(tenure.clock.time, Date.parse(entries[0].startedDateTime)));

  const client = clientWithoutWaits(tenure);
  if (!trial) return { report: await survey(client, name), unanswered };
  const { spec, inputs: input, ...choices } = trial;
  const options = { ...choices, input, timeout: 1, onLine() {} };
  return {
    report: await new Trial({ client, terminal: { err: {} } }, { ...spec, endpoint: name }, options).run(),
    unanswered,
  };
}
