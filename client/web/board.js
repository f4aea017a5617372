// Nine buttons. The board is one stop for Tab, and the arrow keys move within it.
import { button, element, setText } from './dom.js';

/** @type {Record<string, string>} */
const SHAPES = { X: 'cross', O: 'circle', '#': 'square' };
/** @type {Record<string, number>} */
const ARROWS = { ArrowLeft: 8, ArrowRight: 1, ArrowUp: 6, ArrowDown: 3 };

/**
 * A game draws a mark in lower case to set it apart from that player's others.
 * @param {string} mark
 */
const isFaded = (mark) => mark === 'x' || mark === 'o';

/** @param {string} mark */
function nameOfMark(mark) {
  if (isFaded(mark)) return `faded ${mark.toUpperCase()}`;
  return mark === '#' ? 'the computer' : mark;
}

/**
 * @param {string[]} before
 * @param {string[]} after
 */
export function describeMoves(before, after) {
  if (after.some((mark, at) => before[at] && !mark)) {
    const marks = after.flatMap((mark, at) => (mark ? `${nameOfMark(mark)} on ${at + 1}` : []));
    return `The board has ${marks.join(', ') || 'no marks'}.`;
  }
  return after
    .flatMap((mark, at) => (mark === before[at] ? [] : `Square ${at + 1}: ${nameOfMark(mark)}.`))
    .join(' ');
}

export class Board {
  element = element('div', { class: 'board', role: 'group', 'aria-label': 'Squares' });
  /** @type {HTMLButtonElement[]} */
  #squares = [];

  /** @param {(key: string) => void} press */
  constructor(press) {
    for (let at = 0; at < 9; ++at) {
      const square = button('', () => press(String(at + 1)), {
        class: '',
        tabindex: at === 4 ? 0 : -1,
        'data-number': at + 1,
      });
      square.addEventListener('focus', () => {
        for (const each of this.#squares) each.tabIndex = each === square ? 0 : -1;
      });
      square.addEventListener('keydown', (event) => {
        if (!(event.key in ARROWS)) return;
        event.preventDefault();
        this.#squares[(at + ARROWS[event.key]) % 9].focus();
      });
      this.#squares.push(square);
    }
    this.element.append(...this.#squares);
  }

  /**
   * @param {string[] | null} marks
   * @param {boolean} takesMoves
   * @param {string} [pendingKey]
   */
  show(marks, takesMoves, pendingKey = '') {
    this.element.hidden = !marks;
    marks?.forEach((mark, at) => {
      const square = this.#squares[at];
      square.dataset.shape = SHAPES[mark.toUpperCase()] ?? (mark ? 'other' : 'none');
      setText(square, square.dataset.shape === 'other' ? mark : '');
      square.classList.toggle('faded', isFaded(mark));
      square.setAttribute('aria-label', `Square ${at + 1}, ${nameOfMark(mark) || 'empty'}`);
      square.setAttribute('aria-busy', String(pendingKey === String(at + 1)));
      square.setAttribute('aria-disabled', String(!takesMoves));
    });
  }
}
