// How the console is served, and linked to. What it does is tested in a browser, in test/web.
import { slackMessage, teamsMessage, textOf, withLink } from '../../functions/channels/messages.ts';
import { contentSecurityPolicy } from '../../model/web-console.ts';
import { startTenure } from '../support/tenure.ts';

test('pages and their files need no token, and the API and all other files stay shut', async () => {
  const { url } = (await startTenure({ local: true })).service;
  async function answerTo(path, method = 'GET') {
    const response = await fetch(url + path, { method });
    await response.body.cancel();
    return `${response.status} ${response.headers.get('content-type').split(';')[0]}`;
  }

  expect(await answerTo('/')).toBe('200 text/html');
  expect(await answerTo('/deployments/shop.v2')).toBe('200 text/html');
  expect(await answerTo('/assets/console.js')).toBe('200 text/javascript');
  expect(await answerTo('/assets/..%2f..%2ftenure.js')).toBe('404 application/problem+json');
  expect(await answerTo('/v1/deployments')).toBe('401 application/problem+json');
  expect(await answerTo('/_local/usage')).toBe('401 application/problem+json');
  expect(await answerTo('/', 'POST')).toBe('401 application/problem+json');
});

test('the policy lets the page call the provider’s origins, and takes no path from them', () => {
  const oidc = {
    issuer: 'https://idp.example.com/pool/7',
    origins: ['https://auth.example.com/; script-src *'],
  };

  expect(contentSecurityPolicy(oidc)).toContain(
    "; connect-src 'self' https://idp.example.com https://auth.example.com; base-uri",
  );
});

describe('a notice', () => {
  const warning = {
    type: 'lease.warning',
    deployment: 'shop',
    message: 'It ends soon.',
    command: 'tenure lease extend shop --by 7d',
  };
  const linked = (event) => withLink(event, 'https://vms.example.com');

  test('of a lease has the link that extends it, in every channel', () => {
    const address = 'https://vms.example.com/deployments/shop';

    expect(textOf(linked(warning))).toContain(`Extend the lease: ${address}\n`);
    expect(slackMessage(linked(warning)).text).toContain(address);
    expect(teamsMessage(linked(warning)).attachments[0].content.actions).toEqual([
      { type: 'Action.OpenUrl', title: 'Extend the lease', url: address },
    ]);
  });

  test('of an operation links to that operation', () => {
    const { link } = linked({ type: 'operation.awaiting-approval', deployment: 'shop', operationId: 'abc' });

    expect(link).toBe('https://vms.example.com/operations/abc');
  });

  test('has no link where there is no console', () => {
    expect(textOf(withLink(warning, undefined))).not.toContain('Extend the lease');
  });
});
