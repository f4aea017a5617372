// An event on a projector: the standings, the leading boards, the time left and the code that enters.
// It never sends the browser's secret, so it looks the same whoever has opened it.
import { Channel } from './channel.js';
import { element, setText, tagged, titledWindow } from './dom.js';
import { EventResults } from './event_results.js';
import { canEnter, isOver, sizeOf, termsOf, titleOf, whatIsLeft } from './event_words.js';
import { deadEnd } from './notices.js';
import { qrCodeOf } from './qr.js';
import { Standings } from './standings.js';
import { WallBoard } from './wall_board.js';
import { counted, labelled } from './words.js';

/** @import { App } from './main.js' */
/** @import { Standing, Tournament } from './protocol.js' */

const MOST_BOARDS = 4;
const MOST_ROWS = 30;
const TIME_TO_SEE_RESULT_MS = 3000;

/** @param {Standing} standing */
const stepOfPodium = ({ rank, name, bot, tag, points }) =>
  element(
    'li',
    { 'data-rank': rank },
    tagged(labelled(name, bot), tag),
    element('div', {}, element('b', {}, String(rank)), counted(points, 'point')),
  );

export class Wall {
  #title = element('h2', { tabindex: -1 }, 'Connecting…');
  #terms = element('p');
  #left = element('p', { class: 'left', role: 'timer' });
  #size = element('p');
  #way = element('div', { class: 'window way' });
  #standings = new Standings();
  #stage = element('div', { class: 'stage' });
  element = element(
    'div',
    { class: 'wall' },
    element(
      'div',
      { class: 'window heading' },
      element('div', {}, this.#title, this.#terms),
      element('div', {}, this.#left, this.#size),
    ),
    titledWindow('Standings', 'scoreboard', this.#standings.element),
    this.#stage,
    this.#way,
  );
  /** @type {WallBoard[]} */
  #boards = [];
  #timer = setInterval(() => this.#tick(), 250);
  #serverAheadMs = 0;
  #app;
  #id;
  #channel;

  /**
   * @param {App} app
   * @param {string} id
   */
  constructor(app, id) {
    this.#app = app;
    this.#id = id;
    this.#channel = new Channel(app.link, { watch: { match: id } }, '', {
      onOpened: (opened) => (this.#serverAheadMs = Number(opened.now_unix_ms) - Date.now()),
      onState: ({ event }) => event && this.#draw(event),
      onRefused: (refusal) => refusal.retry || app.show(deadEnd(app, refusal)),
    });
  }

  close() {
    this.#channel.close();
    clearInterval(this.#timer);
    for (const board of this.#boards.splice(0)) board.close();
  }

  /** @param {Tournament} event */
  #draw(event) {
    setText(this.#title, titleOf(event));
    setText(this.#terms, termsOf(event));
    setText(this.#size, sizeOf(event));
    this.#app.setTitle(titleOf(event));
    const rows = event.standings.slice(0, MOST_ROWS);
    this.#standings.show(rows);
    this.element.style.setProperty('--standings', String(rows.length + 1));
    if (this.element.dataset.phase !== event.phase) this.#enterPhase(event);
    this.#stage.querySelector('.podium')?.replaceChildren(...rows.slice(0, 3).map(stepOfPodium));
    this.#tick();
  }

  /** @param {Tournament} event */
  #enterPhase(event) {
    this.element.dataset.phase = event.phase;
    const url = `${this.#app.link.pageUrl}#/event/${this.#id}`;
    const purpose = canEnter(event) ? 'Scan to enter' : 'Scan to follow';
    this.#way.replaceChildren(
      element('b', {}, isOver(event) ? 'Scan for the games' : purpose),
      qrCodeOf(url),
      element('a', { href: `#/event/${this.#id}` }, url),
    );
    if (!isOver(event)) return;
    for (const board of this.#boards.splice(0)) board.close();
    const results = new EventResults(this.#app.link, this.#id);
    results.refresh();
    this.#stage.replaceChildren(element('ol', { class: 'window podium' }), results.element);
  }

  // A board keeps its place until its game is over, so that people can follow it.
  #tick() {
    const event = this.#channel.state?.event;
    if (!event) return;
    setText(this.#left, whatIsLeft(event, Date.now() + this.#serverAheadMs));
    if (isOver(event)) return;
    const unshown = event.leading.filter(
      (match) => !this.#boards.some((board) => board.match === match),
    );
    for (const match of unshown) {
      const spent = this.#boards.findIndex(
        ({ endedAt = Infinity }) => performance.now() - endedAt >= TIME_TO_SEE_RESULT_MS,
      );
      if (spent < 0 && this.#boards.length === MOST_BOARDS) return;
      const board = new WallBoard(this.#app.link, match);
      if (spent < 0) {
        this.#stage.append(board.element);
        this.#boards.push(board);
      } else {
        this.#boards[spent].element.replaceWith(board.element);
        this.#boards.splice(spent, 1, board)[0].close();
      }
    }
  }
}
