// What a match means to the person looking at it, with no DOM. It is the twin of client/view, and
// tests/data/view_cases.json holds both to the same answers.
import { letterOf, playerAt } from './protocol.js';
import { labelled } from './words.js';

/** @import { Opened, Outcome, Player, Refusal, Seat, State, Tally } from './protocol.js' */

const SHORT_OF_TIME_MS = 10_000;

/** @param {string} text */
export const asSentence = (text) => `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;

/**
 * @param {State} state
 * @param {Seat} seat
 */
function titleOf(state, seat) {
  const { name, bot } = playerAt(state, seat) ?? {};
  return name ? `${labelled(name, bot)} (${letterOf(seat)})` : letterOf(seat);
}

/**
 * @param {State} state
 * @param {Outcome} outcome
 * @param {Seat} own
 */
export function describeOutcome(state, { result, reason, detail }, own) {
  if (result === 'RESULT_DRAW') return 'A draw.';
  if (result === 'RESULT_NONE' && reason === 'REASON_PLAYED') return 'The program has finished.';
  if (result === 'RESULT_NONE') return `The match ended with no result${detail && `: ${detail}`}.`;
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
function statusOf(state, own) {
  if (state.outcome) return describeOutcome(state, state.outcome, own);
  if (state.store_failing) return 'The server cannot save moves just now; play waits.';
  if (state.phase === 'PHASE_WAITING') return 'Waiting for an opponent...';
  return state.turn === own ? 'Your turn.' : `${titleOf(state, state.turn)} to move.`;
}

/**
 * @param {number} ms
 * @param {number} ageMs
 */
const secondsLeft = (ms, ageMs) => Math.ceil(Math.max(ms - ageMs, 0) / 1000);

/** @param {number} ms */
function formatClock(ms) {
  if (ms < SHORT_OF_TIME_MS) return `0:0${(Math.floor(ms / 100) / 10).toFixed(1)}`;
  const seconds = Math.floor(ms / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
}

/**
 * @param {Player} player
 * @param {State} state
 * @param {number} ageMs
 */
function noteOn(player, state, ageMs) {
  if (player.wants_rematch) return 'wants a rematch';
  if (!player.away) return '';
  if (state.outcome) return 'has left';
  if (player.reconnecting) return 'reconnecting';
  if (player.forfeit_in_ms === 0) return 'away';
  const left = `${secondsLeft(player.forfeit_in_ms, ageMs)} s`;
  return state.first_move ? `away, no result in ${left}` : `away, forfeits in ${left}`;
}

/**
 * Until each player has made a first move, nobody can lose by time or absence.
 * @param {Opened} opened
 * @param {State} state
 * @param {number} ageMs How long ago the state came.
 */
export function viewOfFirstMove({ seat, event }, state, ageMs) {
  if (!state.first_move) return { countdown: '', canCallOff: false };
  const seconds = secondsLeft(state.first_move.left_ms, ageMs);
  const left = seconds > 60 ? formatClock(1000 * seconds) : `${seconds} s`;
  const who = state.turn === seat ? 'You have' : `${letterOf(state.turn)} has`;
  const otherwise = event ? 'the other player gets the points' : 'the match ends with no result';
  const isWaiting = playerAt(state, seat) !== undefined && state.turn !== seat;
  return {
    countdown: `${who} ${left} to make a first move, or ${otherwise}.`,
    canCallOff: isWaiting && ageMs >= state.first_move.call_off_in_ms,
  };
}

/**
 * @param {Opened} opened
 * @param {State} state
 * @param {number} [ageMs] How long ago the state came.
 */
export function viewOfMatch(opened, state, ageMs = 0) {
  const played = state.players.reduce((sum, each) => sum + each.wins, state.draws);
  const isSeries = played > (state.outcome ? 1 : 0);
  const own = playerAt(state, opened.seat);
  const opponent = own && state.players.find((player) => player !== own);
  return {
    status: statusOf(state, opened.seat),
    isYourTurn: state.turn === own?.seat,
    canOfferRematch: Boolean(
      state.outcome && !own?.wants_rematch && opponent && !opponent.away && !opened.event,
    ),
    draws: isSeries && state.draws > 0 ? `${state.draws} drawn` : '',
    players: state.players.map((player) => {
      const hasTurn = state.turn === player.seat;
      const ms = Math.max(player.clock_ms - (state.clock_running && hasTurn ? ageMs : 0), 0);
      return {
        seat: player.seat,
        name: labelled(player.name, player.bot),
        isYou: player === own,
        hasTurn,
        clock: opened.clock ? formatClock(ms) : '',
        isShortOfTime: opened.clock !== undefined && ms < SHORT_OF_TIME_MS,
        score: isSeries ? `${player.wins} won` : '',
        note: noteOn(player, state, ageMs),
      };
    }),
  };
}

/** @param {Tally} record */
export const describeRecord = ({ wins, draws, losses }) =>
  `${wins} won, ${draws} drawn, ${losses} lost`;

/**
 * How a player has done against this opponent, in this match too. Empty if they have not met before.
 * @param {Tally} earlier
 * @param {Opened} opened
 * @param {State} state
 */
export function describeRivalry({ wins, draws, losses }, { seat }, { outcome }) {
  if (wins + draws + losses === 0) return '';
  const result = outcome?.result ?? 'RESULT_NONE';
  if (result === 'RESULT_DRAW') ++draws;
  else if (result === `RESULT_${letterOf(seat)}`) ++wins;
  else if (result !== 'RESULT_NONE') ++losses;
  return `Against this opponent: ${describeRecord({ wins, draws, losses })}.`;
}

/**
 * @param {Refusal} refusal
 * @param {State | null} state
 * @returns {{effect: 'none' | 'notice' | 'detached' | 'deadEnd', text: string}}
 */
export function viewOfRefusal({ code, message, scope, retry }, state) {
  // A player who is being paired elsewhere has nothing to be told.
  if (code === 'ERROR_CODE_MATCH_MOVING' && state?.phase === 'PHASE_WAITING') {
    return { effect: 'none', text: '' };
  }
  const text = asSentence(message);
  if (retry || scope !== 'SCOPE_CHANNEL') return { effect: 'notice', text };
  return { effect: state?.outcome ? 'detached' : 'deadEnd', text };
}
