// The lines under the menu bar, on every view: an opponent is waiting, a match ended while its player
// was not looking, or a place in the queue has been given up.
import { chime } from './chime.js';
import { button, byId, element } from './dom.js';
import { isMissed, seatLink } from './seat_list.js';
import { isSpent } from './seating.js';
import { forgetSeat, savedSeats, updateSeat } from './seats.js';
import { heldHere } from './tabs.js';

/** @import { App } from './main.js' */
/** @import { SavedSeat } from './seats.js' */

const MOST_ENDINGS_SHOWN = 2;

/** @param {SavedSeat} seat */
function dismiss(seat) {
  if (isSpent({ ...seat, isEndingSeen: true })) forgetSeat(seat);
  else updateSeat(seat, { isEndingSeen: true });
}

export class Banners {
  isCalling = false;

  /** @type {Map<string, HTMLElement>} A line that stays is left alone, so it is read out once. */
  #lines = new Map();
  /** @type {HTMLElement | undefined} */
  #queueNotice;
  #app;

  /** @param {App} app */
  constructor(app) {
    this.#app = app;
  }

  /** @param {SavedSeat[]} calling The seats that need their player. */
  show(calling) {
    const missed = savedSeats().filter((seat) => isMissed(seat) && seat.token !== heldHere());
    const before = this.#lines;
    this.#lines = new Map();
    for (const seat of [...calling, ...missed.slice(0, MOST_ENDINGS_SHOWN)]) {
      const key = [seat.token, seat.match, seat.ending].join();
      const line = before.get(key) ?? (seat.ending ? this.#addEnding(seat) : this.#addCall(seat));
      this.#lines.set(key, line);
      before.delete(key);
    }
    for (const line of before.values()) line.remove();
    this.isCalling = calling.length > 0;
  }

  /** @param {{game?: string, clock?: object}} request The Play that had the place. */
  showQueueNotice({ game, clock }) {
    this.#queueNotice = element(
      'div',
      {},
      element('p', {}, 'You have left the queue for Play Now.'),
      button('Wait Again', () => this.#app.takeSeat('play', { game, clock })),
      button('OK', () => this.dropQueueNotice()),
    );
    byId('summons').append(this.#queueNotice);
  }

  dropQueueNotice() {
    this.#queueNotice?.remove();
  }

  /** @param {SavedSeat} seat */
  #addCall(seat) {
    const name = element('bdi', {}, seat.opponent);
    const link = seatLink(this.#app, seat, name, ' is waiting for you. Go to the match');
    const line = element('div', {}, link);
    byId('summons').prepend(line);
    chime();
    return line;
  }

  /** @param {SavedSeat} seat */
  #addEnding(seat) {
    const what = seat.opponent
      ? ['You missed the end of your match with ', element('bdi', {}, seat.opponent), '. ']
      : ['Nobody took up your invite. '];
    const line = element(
      'div',
      {},
      seatLink(this.#app, seat, ...what, seat.ending),
      button('OK', () => dismiss(seat)),
    );
    byId('summons').append(line);
    return line;
  }
}
