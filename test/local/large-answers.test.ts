import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { Http, MOST_XML_NODES } from '../../functions/platforms/http.ts';
import { axiosTransport, LARGEST_ANSWER_MIB } from '../../functions/platforms/transport.ts';
import { memoryMbOf } from '../../infra/memory.ts';
import { afterTest, temporaryFolder } from '../support/cleanup.ts';
import { StillClock } from '../support/still-clock.ts';
import { startConfined } from './program.ts';

const MIB = 1024 * 1024;
/** The rest of a function's memory is for Node itself. */
const HEAP_MB = memoryMbOf('api') - 80;

async function platformThatAnswers(body, headers = {}) {
  const server = createServer((_, response) => response.writeHead(200, headers).end(body));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  afterTest(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

const elements = (count) => `<Versions>${'<a/>'.repeat(count)}</Versions>`;

test.each([
  ['20 MiB of XML', 'vcd', () => elements(5 * MIB), 'is larger than 16 MiB'],
  ['8 MiB of small elements', 'vcd', () => elements(2 * MIB), 'more than 250,000 elements and attributes'],
  ['the most elements that are read', 'vcd', () => elements(MOST_XML_NODES - 1), 'API version'],
  [
    'the most JSON that is read',
    'vra8',
    () => `[${'{},'.repeat((LARGEST_ANSWER_MIB * MIB) / 3 - 2)}{}]`,
    'unexpected',
  ],
])('%s from a platform does not end a process with a function’s memory', async (_, platform, body, says) => {
  const folder = temporaryFolder();
  const url = await platformThatAnswers(body());
  const endpoint = { platform, url, placement: 'Sandbox', credentials: { file: 'account.json' } };
  const endpoints = { large: platform === 'vcd' ? { ...endpoint, org: 'acme' } : endpoint };
  writeFileSync(path.join(folder, 'account.json'), JSON.stringify({ username: 'dummy', password: 'dummy' }));
  writeFileSync(path.join(folder, 'tenure.yaml'), JSON.stringify({ endpoints }));
  const { api } = await startConfined(folder, { heapMb: HEAP_MB });

  expect((await api.get('/v1/endpoints/large/catalog')).body.detail).toContain(says);
  expect((await api.get('/v1/deployments')).status).toBe(200);
});

describe('an answer that is too large once it is unpacked', () => {
  async function send(request) {
    const url = await platformThatAnswers(gzipSync(' '.repeat(17 * MIB)), { 'content-encoding': 'gzip' });
    const endpoint = { name: 'large', url, timeoutSeconds: 30 };
    return new Http(endpoint, axiosTransport(endpoint), new StillClock()).send({
      path: '/things',
      ...request,
    });
  }

  test('to a read says which request it was', () =>
    expect(send({ method: 'GET' })).rejects.toMatchObject({
      name: 'TryLater',
      message: expect.stringContaining('to GET /things is larger than 16 MiB'),
    }));

  test('to a change leaves its outcome unknown, so that it is not sent again', () =>
    expect(send({ method: 'POST', sendBy: '2031-01-01T00:00:00.000Z' })).rejects.toMatchObject({
      name: 'OutcomeUnknown',
    }));
});
