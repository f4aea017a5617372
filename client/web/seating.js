// Keeps a saved seat in step with its match, for the tab that sits in it and for those that look out.
import { playerAt } from './protocol.js';
import { forgetSeat, isNews, keepSeat } from './seats.js';
import { hold } from './tabs.js';
import { describeOutcome } from './view.js';
import { labelled } from './words.js';

/** @import { Opened, State } from './protocol.js' */
/** @import { SavedSeat } from './seats.js' */

/**
 * What a state of its match changes in a saved seat.
 * @param {SavedSeat} saved
 * @param {State} state
 * @returns {Partial<SavedSeat>}
 */
export function newsOfSeat({ seat = 'SEAT_X', opening, isAlone }, state) {
  if (state.rematch) {
    return {
      match: state.rematch,
      seat: seat === 'SEAT_X' ? 'SEAT_O' : 'SEAT_X',
      ownInvite: undefined,
      ending: undefined,
      isEndingSeen: false,
      hasOfferedRematch: false,
    };
  }
  const opponent = state.players.find((player) => player.seat !== seat);
  return {
    opening: state.phase === 'PHASE_WAITING' ? opening : undefined,
    opponent: opponent && labelled(opponent.name, opponent.bot),
    isAlone: isAlone || (state.phase === 'PHASE_PLAYING' && !opponent),
    ending: state.outcome && describeOutcome(state, state.outcome, seat),
    hasOfferedRematch: playerAt(state, seat)?.wants_rematch,
  };
}

/**
 * An ended seat is kept for a rematch, or until its host has been told that the invite ran out.
 * @param {SavedSeat} seat
 */
export const isSpent = ({ ending, opponent, ownInvite, isEndingSeen }) =>
  Boolean(ending && !opponent && (isEndingSeen || !ownInvite));

/** The seat that this tab is sitting in. */
export class Seating {
  seat;
  #onVisible = () => this.#change({});

  /** @param {SavedSeat} seat */
  constructor(seat) {
    this.seat = seat;
  }

  sitDown() {
    hold(this.seat.token);
    document.addEventListener('visibilitychange', this.#onVisible);
  }

  leave() {
    hold('');
    document.removeEventListener('visibilitychange', this.#onVisible);
  }

  /** @param {Opened} opened */
  takeOpened({ match, game, seat, invite }) {
    // A player who waits to be paired must ask again after a reload, not resume.
    const opening = this.seat.opening?.play ? this.seat.opening : undefined;
    this.seat = { ...this.seat, opening, pieces: undefined, match, game, seat, ownInvite: invite };
    keepSeat(this.seat);
  }

  /** @param {State} state */
  takeState(state) {
    this.#change(newsOfSeat(this.seat, state));
  }

  /** @param {Partial<SavedSeat>} news */
  #change(news) {
    const changed = { ...this.seat, ...news };
    if (changed.ending && !document.hidden) changed.isEndingSeen = true;
    if (isNews(this.seat, changed)) keepSeat((this.seat = changed));
    if (isSpent(changed)) forgetSeat(changed);
  }
}
