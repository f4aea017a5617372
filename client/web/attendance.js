// Which event this tab is playing in. The tab goes back and forth between the event and its matches,
// and may be reloaded on the way.
import { attempt } from './storage.js';

/** @typedef {{event: string, match: string, isMatchOver: boolean}} Attendance */

const KEY = 'ttt.attending';

/** @type {Attendance | undefined} */
let attendance = attempt(() => JSON.parse(sessionStorage.getItem(KEY) ?? ''));

/** @param {Attendance} [latest] */
function keep(latest) {
  attendance = latest;
  attempt(() => sessionStorage.setItem(KEY, JSON.stringify(latest ?? null)));
}

/** @param {string} event */
export const isAttending = (event) => attendance?.event === event;

/** @param {string} event */
export const startAttending = (event) =>
  isAttending(event) || keep({ event, match: '', isMatchOver: false });

export const stopAttending = () => keep(undefined);

/**
 * Returns false if this tab has already seen that match end, which the event may not yet know.
 * @param {string} event
 * @param {string} match
 */
export function beginEventMatch(event, match) {
  if (attendance?.match === match && attendance.isMatchOver) return false;
  keep({ event, match, isMatchOver: false });
  return true;
}

/**
 * Returns true once, for the match that an event sent this tab to.
 * @param {string} match
 */
export function finishEventMatch(match) {
  if (attendance?.match !== match || attendance.isMatchOver) return false;
  keep({ ...attendance, isMatchOver: true });
  return true;
}
