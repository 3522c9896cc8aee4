// Serves a hook over HTTP, and turns away whatever Tenure has not signed. It needs `npm install standardwebhooks`.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';

/** `handle` takes the message, and gives `{ statusCode, body }` as a Lambda function would. */
export async function serve(handle, { port = 0, signingSecret }) {
  const server = createServer(async (request, response) => {
    let message;
    try {
      message = new Webhook(await signingSecret()).verify(await text(request), request.headers);
    } catch {
      return response.writeHead(401).end('The signature is wrong.');
    }
    const { statusCode = 200, body = '' } = await handle(message);
    response.writeHead(statusCode, { 'content-type': 'application/json' }).end(body);
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    close: () => server.close().closeAllConnections(),
  };
}
