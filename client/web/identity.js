// The secret by which the server remembers this browser's user. It is made when they first play.
// Storage belongs to an origin, and several servers may share one, so the key has the page's path.
import { attempt } from './storage.js';

const FORMAT = 1;
const KEY = `ttt.me ${new URL('.', location.href).pathname}`;
const LETTERS = '0123456789ABCDEFGHJKMNPQRSTVWXYZ';

let unstored = ''; // For a browser that refuses storage.

/** @returns {{format: number, secret: string} | undefined} */
const stored = () => attempt(() => JSON.parse(localStorage.getItem(KEY) ?? ''));

/** Empty if there is none. It is read afresh, since another tab may have changed it. */
export function savedSecret() {
  const saved = stored();
  return saved?.format === FORMAT ? saved.secret : unstored;
}

/** @param {string} secret Empty to start afresh. */
export function replaceSecret(secret) {
  unstored = secret;
  if ((stored()?.format ?? FORMAT) > FORMAT) return; // A newer page wrote it.
  attempt(() => localStorage.setItem(KEY, JSON.stringify({ format: FORMAT, secret })));
}

/** Five groups of four letters, as in the terminal, since a visitor over SSH may have to type it. */
export function establishSecret() {
  const group = () =>
    Array.from(crypto.getRandomValues(new Uint8Array(4)), (bits) => LETTERS[bits % 32]).join('');
  if (!savedSecret()) replaceSecret(Array.from({ length: 5 }, group).join('-'));
  return savedSecret();
}
