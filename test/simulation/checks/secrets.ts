import { SECRET } from '../platforms.ts';

/** Older tokens have lapsed. */
const MOST_TOKENS = 8;

/** No secure input, credential or session token is written anywhere. */
export function secrets({ platforms, broken }) {
  const credentials = platforms
    .flatMap((platform) => Object.entries(platform.credentials))
    .filter(([name]) => /password|secret|token/i.test(name));
  const lasting = [...new Set([SECRET, ...credentials.map(([, value]) => value)])];
  let tokens = [];
  return {
    onRequest({ headers }) {
      const token = (headers.authorization ?? headers.Authorization)?.split(' ').at(-1);
      if (token && !tokens.includes(token)) tokens = [token, ...tokens].slice(0, MOST_TOKENS);
    },
    onText(text) {
      const isIn = (secret) => text.includes(secret);
      if (lasting.some(isIn) || tokens.some(isIn)) broken('no secret gets out', text.slice(0, 300));
    },
  };
}
