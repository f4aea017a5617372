// The protocol's values as sentences.
import { letterOf, playerAt } from './protocol.js';

/** @import { Outcome, Seat, State } from './protocol.js' */

/**
 * The server's advice after a semicolon may name a command, which is no use in a browser.
 * @param {string} message
 */
export function sentence(message) {
  const text = message.replace(/; [^;]*'ttt .*$/, '');
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;
}

/** @param {string} name */
export const orAnonymous = (name) => name || 'anonymous';

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

/** @param {number} key */
export const nameOfKey = (key) =>
  key > 32 && key < 127
    ? String.fromCharCode(key)
    : ({ 10: 'Enter', 32: 'Space' }[key] ?? `#${key}`);

/** @param {Outcome} outcome */
export const shortResult = ({ result }) =>
  ({ RESULT_X: 'X won', RESULT_O: 'O won', RESULT_DRAW: 'drawn' })[result] ?? 'ended';

/**
 * @param {State} state
 * @param {Seat} seat
 */
function titleOf(state, seat) {
  const name = playerAt(state, seat)?.name;
  return name ? `${name} (${letterOf(seat)})` : letterOf(seat);
}

/**
 * @param {State} state
 * @param {Outcome} outcome
 * @param {Seat} own
 */
function describeOutcome(state, { result, reason, detail }, own) {
  if (result === 'RESULT_DRAW') return 'A draw.';
  if (result === 'RESULT_NONE') return detail ? `No result: ${detail}.` : 'The match has ended.';
  /** @type {Seat[]} */
  const [winner, loser] = result === 'RESULT_X' ? ['SEAT_X', 'SEAT_O'] : ['SEAT_O', 'SEAT_X'];
  const wins = winner === own ? 'You win' : `${titleOf(state, winner)} wins`;
  const other = loser === own ? 'you' : titleOf(state, loser);
  if (reason === 'REASON_QUIT') return `${wins}: ${other} resigned.`;
  if (reason === 'REASON_CLOCK') return `${wins}: ${other} ran out of time.`;
  return `${wins}${detail && `: ${detail}`}${winner === own ? '!' : '.'}`;
}

/**
 * @param {State} state
 * @param {Seat} own
 */
export function describeState(state, own) {
  if (state.outcome) return describeOutcome(state, state.outcome, own);
  if (state.store_failing) return 'The server cannot save moves just now; play waits.';
  if (state.phase === 'PHASE_WAITING') return 'Waiting for an opponent…';
  return state.turn === own ? 'Your turn.' : `${titleOf(state, state.turn)} to move.`;
}
