// "Your Seats" in the lobby: the matches to go back to, and those that ended unseen.
import { element, titledWindow } from './dom.js';
import { letterOf } from './protocol.js';
import { onSeatsChanged, savedSeats } from './seats.js';

/** @import { Child } from './dom.js' */
/** @import { App } from './main.js' */
/** @import { SavedSeat } from './seats.js' */

const MOST_SHOWN = 10;

/** @param {SavedSeat} seat */
export const isMissed = ({ ending, isEndingSeen }) => Boolean(ending) && !isEndingSeen;

/**
 * A link that takes the seat, even from another tab.
 * @param {App} app
 * @param {SavedSeat} seat
 * @param {Child[]} content
 */
export function seatLink(app, seat, ...content) {
  const link = element('a', { href: `#/match/${seat.match}` }, ...content);
  link.addEventListener('click', (event) => {
    if (event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    app.returnTo(seat);
  });
  return link;
}

/** @param {SavedSeat} seat A game that someone is waiting in comes first. */
function urgencyOf({ ending, opponent, isAlone }) {
  if (ending || isAlone) return 0;
  return opponent ? 2 : 1;
}

export class SeatList {
  #list = element('ul', { class: 'matches' });
  element = titledWindow('Your Seats', 'list seats', this.#list);
  close = onSeatsChanged(() => this.#draw());
  #app;

  /** @param {App} app */
  constructor(app) {
    this.#app = app;
    this.#draw();
  }

  #draw() {
    // A seat that still has its opening is only a place in the queue.
    const rows = savedSeats()
      .filter((seat) => !seat.opening && (!seat.ending || isMissed(seat)))
      .sort((a, b) => urgencyOf(b) - urgencyOf(a))
      .slice(0, MOST_SHOWN)
      .map((seat) => this.#row(seat));
    this.element.hidden = rows.length === 0;
    const shown = this.#list.children;
    if (rows.length !== shown.length || rows.some((row, at) => !row.isEqualNode(shown[at])))
      this.#list.replaceChildren(...rows);
  }

  /** @param {SavedSeat} seat */
  #row(seat) {
    const { game, opponent, ending, ownInvite } = seat;
    const what = element(
      'span',
      {},
      `${ending ? 'You were' : 'Go on as'} ${letterOf(seat.seat ?? 'SEAT_X')}`,
      opponent && ' against ',
      opponent && element('bdi', {}, opponent),
    );
    const status = ending ?? (ownInvite && !opponent && `invite ${ownInvite} is open`);
    const details = element('small', {}, [game, status].filter(Boolean).join(' · '));
    return element('li', {}, seatLink(this.#app, seat, what, details));
  }
}
