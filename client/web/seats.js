// What the browser remembers. A tab keeps its own seat, so that two tabs can play each other, and
// the browser keeps them all, so that a closed tab loses nothing.
import { establishSecret } from './identity.js';
import { attempt } from './storage.js';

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
 * @property {string} [opponent] Their name, once they have come.
 * @property {boolean} [isAlone] The game has one seat.
 * @property {string} [ending] How the match ended, as a sentence. The seat is kept for a rematch.
 * @property {boolean} [isEndingSeen]
 * @property {boolean} [hasOfferedRematch]
 */

const FORMAT = 1;
const PREFIX = 'ttt.seat.';
const OWN = 'ttt.own';
const NAME = 'ttt.name';
const SEEN_LIVE = 'ttt.seenLive';
const KEPT_MS = 30 * 24 * 3600 * 1000;
const MOST_ENDED_KEPT = 50;

/**
 * @param {() => string | null} read
 * @returns {SavedSeat | undefined}
 */
function parse(read) {
  const seat = attempt(() => JSON.parse(read() ?? ''));
  return seat?.format === FORMAT ? seat : undefined;
}

let own = parse(() => sessionStorage.getItem(OWN));

/** @type {Map<string, SavedSeat>} By token: the seats that storage refused. */
const unstored = new Map();
const changes = new EventTarget();
const tellListeners = () => changes.dispatchEvent(new Event('change'));
addEventListener('storage', tellListeners);

/**
 * @param {() => void} listener Hears of changes made by any tab.
 * @returns {() => void} Stops that.
 */
export function onSeatsChanged(listener) {
  changes.addEventListener('change', listener);
  return () => changes.removeEventListener('change', listener);
}

/** @param {SavedSeat} seat */
function store(seat) {
  try {
    localStorage.setItem(PREFIX + seat.token, JSON.stringify(seat));
    unstored.delete(seat.token);
  } catch {
    unstored.set(seat.token, seat);
  }
  tellListeners();
}

/** @param {string} token */
function erase(token) {
  unstored.delete(token);
  attempt(() => localStorage.removeItem(PREFIX + token));
}

export const ownSeat = () => own;

/**
 * Makes it this tab's seat.
 * @param {SavedSeat} seat
 */
export function keepSeat(seat) {
  own = { ...seat, savedAt: Date.now() };
  attempt(() => sessionStorage.setItem(OWN, JSON.stringify(own)));
  if (seat.match) store(own);
}

/**
 * Changes a saved seat, unless another tab has forgotten it or taken it on to a rematch.
 * @param {SavedSeat} seat
 * @param {Partial<SavedSeat>} news
 */
export function updateSeat({ token, match }, news) {
  const saved = savedSeats().find((each) => each.token === token && each.match === match);
  if (saved && isNews(saved, news)) store({ ...saved, ...news });
}

/**
 * @param {SavedSeat} seat
 * @param {Partial<SavedSeat>} news
 */
export const isNews = (seat, news) => JSON.stringify({ ...seat, ...news }) !== JSON.stringify(seat);

/** @param {SavedSeat} seat */
export function forgetSeat({ token }) {
  erase(token);
  tellListeners();
}

export const newToken = () =>
  btoa(String.fromCharCode(...crypto.getRandomValues(new Uint8Array(16))));

/**
 * Saved before it is asked for, so that a lost reply loses nothing.
 * @param {'play' | 'host' | 'join'} kind
 * @param {Record<string, unknown>} fields
 * @param {object[]} [pieces]
 */
export function newSeat(kind, fields, pieces) {
  const token = newToken();
  const opening = { [kind]: { token, name: savedName(), me: establishSecret(), ...fields } };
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
 * A seat that an event has given.
 * @param {string} match
 * @param {string} token
 * @returns {SavedSeat}
 */
export const givenSeat = (match, token) => ({ format: FORMAT, token, savedAt: 0, match });

export function releaseOwnSeat() {
  own = undefined;
  attempt(() => sessionStorage.removeItem(OWN));
}

/** The last used comes first. */
export function savedSeats() {
  const stored = (attempt(() => Object.keys(localStorage)) ?? [])
    .filter((key) => key.startsWith(PREFIX))
    .flatMap((key) => parse(() => localStorage.getItem(key)) ?? [])
    .filter(({ token }) => !unstored.has(token));
  const seats = [...stored, ...unstored.values()].sort((a, b) => b.savedAt - a.savedAt);
  const stale = new Set([
    ...seats.filter(({ savedAt }) => Date.now() - savedAt >= KEPT_MS),
    ...seats.filter(({ ending }) => ending).slice(MOST_ENDED_KEPT),
  ]);
  for (const { token } of stale) erase(token);
  return seats.filter((seat) => !stale.has(seat));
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
