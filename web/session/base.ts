// Where the console is. In a private installation that is not the root of its origin.
import { ASSETS_PATH, CALLBACK_PATH } from '../../model/web-console.ts';

const { pathname: script } = new URL(import.meta.url);

/** Empty at the root. It never ends in a slash. */
export const BASE_PATH = script.slice(0, script.lastIndexOf(ASSETS_PATH));
export const BASE_URL = location.origin + BASE_PATH;
/** Where the provider sends people back to, after signing in and after signing out. */
export const CALLBACK_URL = BASE_URL + CALLBACK_PATH;
export const ICON = `${BASE_PATH}${ASSETS_PATH}icon.svg`;
