// Keeps an eye on the matches that this tab has stepped away from, and calls the player back. It only
// watches, so a host who does not come back has never met their opponent, and loses nothing.
import { Channel } from './channel.js';
import { chime } from './chime.js';
import { byId, element } from './dom.js';
import { playerAt } from './protocol.js';
import { keepSeat, retireSeat } from './seats.js';
import { orAnonymous } from './words.js';

/** @import { Link } from './link.js' */
/** @import { State } from './protocol.js' */
/** @import { SavedSeat } from './seats.js' */

export class Lookout {
  /** @type {Map<string, {channel: Channel, call?: HTMLElement}>} By token. */
  #watched = new Map();
  #link;
  #onChange;

  /**
   * @param {Link} link
   * @param {() => void} onChange
   */
  constructor(link, onChange) {
    this.#link = link;
    this.#onChange = onChange;
  }

  get isCalling() {
    return [...this.#watched.values()].some(({ call }) => call);
  }

  /** @param {SavedSeat} seat */
  watch(seat) {
    if (!seat.match || seat.opening || this.#watched.has(seat.token)) return;
    const channel = new Channel(this.#link, { watch: { match: seat.match } }, '', {
      onOpened: () => {},
      onAnswer: () => {},
      onState: (state) => this.#take(seat, state),
      onRefused: ({ retry }) => retry || this.forget(seat),
    });
    this.#watched.set(seat.token, { channel });
  }

  /** @param {SavedSeat} seat */
  forget({ token }) {
    const watched = this.#watched.get(token);
    watched?.channel.close();
    watched?.call?.remove();
    if (this.#watched.delete(token)) this.#onChange();
  }

  /**
   * @param {SavedSeat} seat
   * @param {State} state
   */
  #take(seat, state) {
    const watched = this.#watched.get(seat.token);
    if (!watched || state.phase === 'PHASE_WAITING') return;
    if (state.outcome) retireSeat(seat.token);
    const own = playerAt(state, seat.seat ?? 'SEAT_X');
    const opponent = state.players.find((player) => player !== own);
    if (state.outcome || !opponent) return this.forget(seat);
    if (Boolean(watched.call) === own?.away) return;
    watched.call?.remove();
    watched.call = undefined;
    if (own?.away) {
      const name = element('bdi', {}, orAnonymous(opponent.name));
      watched.call = element(
        'a',
        { href: `#/match/${seat.match}` },
        name,
        ' is waiting for you. Go to the match',
      );
      watched.call.addEventListener('click', () => keepSeat(seat));
      byId('summons').append(watched.call);
      chime();
    }
    this.#onChange();
  }
}
