/** Calls a JSON API, and answers with the status and the body whatever they are. */
export function jsonApi(base, commonHeaders = {}, reach = fetch) {
  const send =
    (method) =>
    async (path, body = undefined, headers = {}) => {
      const response = await reach(base + path, {
        method,
        headers: {
          ...(body !== undefined && { 'content-type': 'application/json' }),
          ...commonHeaders,
          ...headers,
        },
        body: typeof body === 'object' ? JSON.stringify(body) : body,
      });
      const text = await response.text();
      return {
        status: response.status,
        headers: response.headers,
        body: text ? JSON.parse(text) : undefined,
      };
    };
  return {
    get: send('GET'),
    post: send('POST'),
    put: send('PUT'),
    patch: send('PATCH'),
    delete: send('DELETE'),
  };
}
