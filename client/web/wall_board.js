// One live match on an event's wall: its players and its board, and nothing to press.
import { Board } from './board.js';
import { layoutOfBoard, readPosition, usualPosition } from './cells.js';
import { Channel } from './channel.js';
import { element } from './dom.js';
import { Players } from './players.js';
import { hasUsualBoard, linesOf, readBoard } from './screen.js';

/** @import { Layout } from './cells.js' */
/** @import { Link } from './link.js' */

const LINES_WITHOUT_A_BOARD = 12;

export class WallBoard {
  /** @type {number | undefined} When its match ended or proved unwatchable, by `performance.now`. */
  endedAt;
  match;
  #players = new Players();
  #board = new Board(() => {});
  #text = element('pre', { hidden: '' });
  element = element(
    'div',
    { class: 'window game' },
    this.#players.element,
    this.#board.element,
    this.#text,
  );
  #channel;
  /** @type {Layout | undefined} */
  #layout;

  /**
   * @param {Link} link
   * @param {string} match
   */
  constructor(link, match) {
    this.match = match;
    this.#channel = new Channel(link, { watch: { match } }, '', {
      onOpened: ({ has_rules: hasRules }) => hasRules && this.#channel.ask('read_rules'),
      onState: () => this.#draw(),
      onAnswer: ({ rules }) => {
        this.#layout = rules?.board && layoutOfBoard(rules.board);
        this.#draw();
      },
      onRefused: ({ retry }) => retry || (this.endedAt ??= performance.now()),
    });
  }

  close() {
    this.#channel.close();
    this.#players.stop();
  }

  #draw() {
    const { opened, state, display } = this.#channel;
    if (!opened || !state) return;
    if (state.outcome) this.endedAt ??= performance.now();
    this.#players.show(opened, state, () => this.#channel.stateAgeMs);
    const lines = linesOf(display);
    const marks = !this.#layout && hasUsualBoard(display) && readBoard(lines);
    const position = this.#layout
      ? readPosition(this.#layout, display)
      : marks
        ? usualPosition(marks)
        : null;
    this.#board.show(position, false);
    this.#text.hidden = position !== null;
    this.#text.textContent = lines.slice(-LINES_WITHOUT_A_BOARD).join('\n');
  }
}
