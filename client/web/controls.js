// Ending a match and going on to the next: the countdown to a first move, Call It Off, playing the
// LC-2 instead of waiting, Resign, Rematch, and going back to an event.
import { finishEventMatch } from './attendance.js';
import { showDialog } from './dialogs.js';
import { announce, button, element, setText } from './dom.js';
import { confirmResigning } from './keys.js';
import { fetchGamesForPrograms, OpponentChoice } from './opponents.js';
import { viewOfFirstMove, viewOfMatch } from './view.js';

/** @import { Channel } from './channel.js' */
/** @import { App } from './main.js' */

const REDRAW_MS = 250;
const TIME_TO_SEE_RESULT_MS = 3000;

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
  #instead = button('Play the LC-2 Instead', () => void this.#offerTheLc2(), { hidden: '' });
  #toEvent = button('Back to the Event', () => this.#goToEvent(), { hidden: '' });
  buttons = [
    this.#sequel,
    this.#toEvent,
    this.#rematch,
    this.#instead,
    this.#callOff,
    this.#resign,
  ];
  #app;
  #channel;
  #timer = 0;
  #eventTimer = 0;
  /** @type {{game: string, against: string} | undefined} Whom to play, once this is called off. */
  #nextOpponent;

  /**
   * @param {App} app
   * @param {Channel} channel
   */
  constructor(app, channel) {
    this.#app = app;
    this.#channel = channel;
  }

  /** Goes on to a match against the LC-2, if the player has chosen one. Returns whether it has. */
  moveOn() {
    const { state } = this.#channel;
    if (state?.players.length === 2) this.#nextOpponent = undefined; // Someone came just in time.
    if (!this.#nextOpponent || !state?.outcome) return false;
    this.#app.takeSeat('host', this.#nextOpponent, { replace: true });
    return true;
  }

  /**
   * @param {boolean} isSolo Solo has Quit in its menu instead of Resign.
   * @param {boolean} hasBoard The game's manifest describes one, so a program can play it.
   */
  show(isSolo, hasBoard) {
    const { opened, state, own } = this.#channel;
    if (!opened || !state) return;
    this.#instead.hidden = !own || !hasBoard || state.phase !== 'PHASE_WAITING' || !!opened.invite;
    this.#resign.hidden = !own || state.phase !== 'PHASE_PLAYING' || isSolo;
    this.#rematch.hidden = !own || !state.outcome || state.players.length < 2 || !!opened.event;
    this.#toEvent.hidden = !opened.event || (!!own && !state.outcome);
    if (own && state.outcome && finishEventMatch(opened.match)) {
      this.#toEvent.classList.add('default');
      setText(this.#toEvent, 'Next Match');
      this.#eventTimer = setTimeout(() => this.#goToEvent(), TIME_TO_SEE_RESULT_MS);
    }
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
    clearInterval(this.#timer);
    count();
    if (state.first_move) this.#timer = setInterval(count, REDRAW_MS);
  }

  /** For when the seat has been taken elsewhere. */
  disableRematch() {
    this.#rematch.setAttribute('aria-disabled', 'true');
  }

  stop() {
    clearInterval(this.#timer);
    clearTimeout(this.#eventTimer);
  }

  #goToEvent() {
    const { opened, own } = this.#channel;
    this.#app.go(`#/event/${opened?.event}`, { replace: own !== undefined });
  }

  async #offerTheLc2() {
    const games = await fetchGamesForPrograms(this.#app.link);
    const { opened, state } = this.#channel;
    if (!opened || state?.phase !== 'PHASE_WAITING' || games.length === 0) return;
    const choice = new OpponentChoice(games, opened.game);
    const play = () => {
      this.#nextOpponent = choice.value;
      this.#channel.ask('resign', { only_if_waiting: true });
    };
    showDialog('Play the LC-2', [choice.element], [['Play', play], ['Keep Waiting']]);
  }

  #offerRematch() {
    if (this.#rematch.ariaDisabled !== 'true') this.#channel.ask('rematch');
  }
}
