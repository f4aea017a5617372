// What the browser remembers. A tab keeps its own seat, so that two tabs can play each other, and
// the browser keeps them all, so that a closed tab loses nothing.

/** @import { Request, Seat } from './protocol.js' */

/**
 * @typedef {object} SavedSeat
 * @property {number} format
 * @property {string} token
 * @property {number} savedAt
 * @property {Request} [opening] Until the seat is certain.
 * @property {object[]} [pieces] Of an upload, for as long as that.
 * @property {string} [invite] The one that it was joined by.
 * @property {string} [ownInvite] The one that it gives to an opponent.
 * @property {boolean} [isPrivate]
 * @property {string} [match]
 * @property {string} [game]
 * @property {Seat} [seat]
 */

const FORMAT = 1;
const PREFIX = 'ttt.seat.';
const OWN = 'ttt.own';
const NAME = 'ttt.name';
const SEEN_LIVE = 'ttt.seenLive';
const KEPT_MS = 30 * 24 * 3600 * 1000;

/**
 * Storage may be forbidden or full. Play then goes on, and only a reload loses the seat.
 * @template T
 * @param {() => T} use
 */
function attempt(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/**
 * @param {() => string | null} read
 * @returns {SavedSeat | undefined}
 */
function parse(read) {
  const seat = attempt(() => JSON.parse(read() ?? ''));
  return seat?.format === FORMAT ? seat : undefined;
}

let own = parse(() => sessionStorage.getItem(OWN));

export const ownSeat = () => own;

/** @param {SavedSeat} seat */
export function keepSeat(seat) {
  own = { ...seat, savedAt: Date.now() };
  const text = JSON.stringify(own);
  attempt(() => sessionStorage.setItem(OWN, text));
  // A place in the queue is not worth coming back to.
  if (seat.match && !seat.opening) attempt(() => localStorage.setItem(PREFIX + seat.token, text));
}

/**
 * Saved before it is asked for, so that a lost reply loses nothing.
 * @param {'play' | 'host' | 'join'} kind
 * @param {Record<string, unknown>} fields
 * @param {object[]} [pieces]
 */
export function newSeat(kind, fields, pieces) {
  const token = btoa(String.fromCharCode(...crypto.getRandomValues(new Uint8Array(16))));
  const opening = { [kind]: { token, name: savedName(), ...fields } };
  const invite = kind === 'join' ? String(fields.invite).toUpperCase() : undefined;
  keepSeat({
    format: FORMAT,
    token,
    savedAt: 0,
    opening,
    pieces,
    invite,
    isPrivate: fields.unlisted === true,
  });
}

/**
 * The tab still has it, for a rematch.
 * @param {string} token
 */
export const retireSeat = (token) => attempt(() => localStorage.removeItem(PREFIX + token));

export function releaseOwnSeat() {
  own = undefined;
  attempt(() => sessionStorage.removeItem(OWN));
}

export function savedSeats() {
  const keys = attempt(() => Object.keys(localStorage)) ?? [];
  return keys
    .filter((key) => key.startsWith(PREFIX))
    .flatMap((key) => {
      const seat = parse(() => localStorage.getItem(key));
      if (!seat || Date.now() - seat.savedAt < KEPT_MS) return seat ?? [];
      retireSeat(seat.token);
      return [];
    })
    .sort((a, b) => b.savedAt - a.savedAt);
}

/**
 * So that a spectator who reloads is still taken on to the rematch.
 * @param {string} match
 */
export const noteSeenLive = (match) => attempt(() => sessionStorage.setItem(SEEN_LIVE, match));

/** @param {string} match */
export const wasSeenLive = (match) => attempt(() => sessionStorage.getItem(SEEN_LIVE)) === match;

let name = attempt(() => localStorage.getItem(NAME)) ?? '';

export const savedName = () => name;

/** @param {string} text */
export function saveName(text) {
  name = text.trim();
  attempt(() => localStorage.setItem(NAME, name));
}
