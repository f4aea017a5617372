// Ending a match and going on to the next: the countdown to a first move, Call It Off, Resign and
// Rematch.
import { announce, button, element, setText } from './dom.js';
import { confirmResigning } from './keys.js';
import { viewOfFirstMove, viewOfMatch } from './view.js';

/** @import { Channel } from './channel.js' */

const REDRAW_MS = 250;

export class Controls {
  countdown = element('p', { class: 'countdown', role: 'timer' });
  #sequel = element('a', { hidden: '' }, 'Watch the rematch');
  #rematch = button('Rematch', () => this.#offerRematch(), { class: 'push default', hidden: '' });
  #callOff = button('Call It Off', () => this.#channel.ask('resign', { only_if_waiting: true }), {
    hidden: '',
  });
  #resign = button('Resign', () => confirmResigning(() => this.#channel.ask('resign')), {
    hidden: '',
  });
  buttons = [this.#sequel, this.#rematch, this.#callOff, this.#resign];
  #channel;
  #timer = 0;

  /** @param {Channel} channel */
  constructor(channel) {
    this.#channel = channel;
  }

  /** @param {boolean} isSolo Solo has Quit in its menu instead of Resign. */
  show(isSolo) {
    const { opened, state, own } = this.#channel;
    if (!opened || !state) return;
    this.#resign.hidden = !own || state.phase !== 'PHASE_PLAYING' || isSolo;
    this.#rematch.hidden = !own || !state.outcome || state.players.length < 2;
    this.#rematch.setAttribute(
      'aria-disabled',
      String(!viewOfMatch(opened, state).canOfferRematch),
    );
    this.#sequel.hidden = !state.rematch;
    this.#sequel.href = `#/match/${state.rematch}`;
    const count = () => {
      const { countdown, canCallOff } = viewOfFirstMove(opened, state, this.#channel.stateAgeMs);
      if (canCallOff && this.#callOff.hidden) announce('You may now call the match off.');
      setText(this.countdown, countdown);
      this.#callOff.hidden = !canCallOff && !(own && state.phase === 'PHASE_WAITING');
    };
    this.stop();
    count();
    if (state.first_move) this.#timer = setInterval(count, REDRAW_MS);
  }

  /** For when the seat has been taken elsewhere. */
  disableRematch() {
    this.#rematch.setAttribute('aria-disabled', 'true');
  }

  stop() {
    clearInterval(this.#timer);
  }

  #offerRematch() {
    if (this.#rematch.ariaDisabled !== 'true') this.#channel.ask('rematch');
  }
}
