// A button for each cell. The board is one stop for Tab, and the arrow keys move within it.
import { describeCell, isFaded } from './board_words.js';
import { isMark } from './cells.js';
import { button, element, setText } from './dom.js';

/** @import { Layout, Place, Position } from './cells.js' */

/** @type {Record<string, string>} */
const SHAPES = { X: 'cross', O: 'circle', '#': 'square' };

/**
 * @param {HTMLElement} node
 * @param {Place[]} cells Those that it is to cover.
 */
function placeOver(node, cells) {
  const [rows, columns] = [cells.map(({ y }) => y), cells.map(({ x }) => x)];
  const span = (/** @type {number[]} */ all) => `${Math.min(...all) + 1} / ${Math.max(...all) + 2}`;
  node.style.gridRow = span(rows);
  node.style.gridColumn = span(columns);
  return node;
}

/**
 * @param {HTMLElement} node
 * @param {string} mark
 */
function drawMark(node, mark) {
  node.dataset.shape = SHAPES[mark.toUpperCase()] ?? (mark ? 'other' : 'none');
  setText(node, node.dataset.shape === 'other' ? mark : '');
  node.classList.toggle('faded', isFaded(mark));
}

/**
 * Where an arrow key leads. It goes round at the edges.
 * @param {Place[]} cells
 * @param {Place} from
 * @param {string} key
 */
function cellBeyond(cells, from, key) {
  const isSideways = key === 'ArrowLeft' || key === 'ArrowRight';
  const path = cells
    .filter(({ x }) => isSideways || x === from.x)
    .sort((a, b) => a.y - b.y || a.x - b.x);
  const step = key === 'ArrowLeft' || key === 'ArrowUp' ? path.length - 1 : 1;
  return cells.indexOf(path[(path.indexOf(from) + step) % path.length]);
}

export class Board {
  element = element('div', { class: 'board', role: 'group', 'aria-label': 'Squares' });
  /** @type {Layout | undefined} */
  #layout;
  /** @type {HTMLButtonElement[]} */
  #cells = [];
  /** @type {HTMLElement[]} */
  #groups = [];
  #choose;

  /** @param {(cell: number) => void} choose */
  constructor(choose) {
    this.#choose = choose;
  }

  /**
   * @param {Position | null} position
   * @param {boolean} takesMoves
   * @param {number} [pendingCell] Its move is on its way.
   */
  show(position, takesMoves, pendingCell) {
    this.element.hidden = !position;
    if (!position) return;
    const { layout, shown, marks, keys, groups, lastMove, winningLine } = position;
    if (layout !== this.#layout) this.#build(layout);
    this.#cells.forEach((cell, at) => {
      drawMark(cell, marks[at]);
      cell.dataset.number = shown[at] === '.' ? '' : shown[at];
      cell.classList.toggle('playable', keys[at] !== '');
      cell.classList.toggle('last', lastMove.includes(at));
      cell.classList.toggle('winning', groups.length === 0 && winningLine.includes(at));
      cell.setAttribute('aria-label', describeCell(position, at));
      cell.setAttribute('aria-busy', String(pendingCell === at));
      cell.setAttribute('aria-disabled', String(!takesMoves || keys[at] === ''));
    });
    this.#groups.forEach((group, at) => {
      drawMark(group, isMark(layout, groups[at]) ? groups[at] : '');
      group.classList.toggle('winning', winningLine.includes(at));
    });
    if (takesMoves && groups.length > 0) this.#goToPlayable(keys);
  }

  /** @param {Layout} layout */
  #build(layout) {
    const { cells, groups } = (this.#layout = layout);
    this.#cells = cells.map((place, at) => {
      const cell = button('', () => this.#choose(at), { class: '' });
      cell.addEventListener('focus', () => this.#putTabStopAt(at));
      cell.addEventListener('keydown', (event) => {
        if (!event.key.startsWith('Arrow')) return;
        event.preventDefault();
        this.#cells[cellBeyond(cells, place, event.key)].focus();
      });
      placeOver(cell, [place]);
      return cell;
    });
    this.#groups = groups.map((_, at) =>
      placeOver(
        element('div', { class: 'group', 'aria-hidden': 'true' }),
        cells.filter(({ group }) => group === at),
      ),
    );
    this.#putTabStopAt(cells.length >> 1);
    const [columns, rows] = [cells.map(({ x }) => x), cells.map(({ y }) => y)].map(
      (all) => Math.max(...all) + 1,
    );
    this.element.style.setProperty('--columns', String(columns));
    this.element.style.setProperty('--rows', String(rows));
    this.element.classList.toggle('large', Math.max(columns, rows) > 5);
    this.element.replaceChildren(...this.#cells, ...this.#groups);
  }

  /** @param {number} stop */
  #putTabStopAt(stop) {
    this.#cells.forEach((cell, at) => (cell.tabIndex = at === stop ? 0 : -1));
  }

  /**
   * On a board of groups, the playable cells may be many arrow keys away.
   * @param {string[]} keys
   */
  #goToPlayable(keys) {
    const playable = [...keys.keys()].filter((at) => keys[at] !== '');
    if (playable.length === 0 || playable.some((at) => this.#cells[at].tabIndex === 0)) return;
    const middle = playable[playable.length >> 1];
    this.#putTabStopAt(middle);
    if (this.element.contains(document.activeElement))
      this.#cells[middle].focus({ preventScroll: true });
  }
}
