// The machine view's two lists: the subroutines that a key ran, and a page of its instructions.
import { Breakpoints } from './breakpoints.js';
import { button, element } from './dom.js';
import { hex } from './words.js';

/** @import { Routine, Trace } from './protocol.js' */

const DEEPEST_INDENT = 6;

/**
 * @param {HTMLElement} node
 * @param {number} depth
 */
function indented(node, depth) {
  node.style.setProperty('--depth', String(Math.min(depth, DEEPEST_INDENT)));
  return node;
}

export class Listing {
  #routines = element('ul', { class: 'routines', 'aria-label': 'Subroutines' });
  #rows = element('ol', { class: 'listing', tabindex: 0, 'aria-label': 'Instructions' });
  element = element('div', { class: 'panes' }, this.#routines, this.#rows);
  breakpoints = new Breakpoints(this.#rows);
  /** @type {Trace | undefined} */
  #page;
  #goTo;

  /** @param {(at: number) => void} goTo An instruction has been chosen, counted from the key's first. */
  constructor(goTo) {
    this.#goTo = goTo;
  }

  focus() {
    this.#rows.focus({ preventScroll: true });
  }

  /** @param {Routine[]} routines */
  showRoutines(routines) {
    this.#routines.replaceChildren(...routines.map((each) => this.#routineRow(each)));
  }

  /**
   * @param {Trace} page
   * @param {number | null} at The instruction to mark.
   */
  show(page, at) {
    if (this.#page !== page) {
      this.#page = page;
      this.#rows.replaceChildren(...page.instructions.map((_, row) => this.#row(page, row)));
      this.#rows.scrollTop = 0;
    }
    const current = at === null ? undefined : this.#rows.children[at - page.first];
    for (const row of this.#rows.children)
      row.setAttribute('aria-current', String(row === current));
    if (current instanceof HTMLElement)
      this.#rows.scrollTop = current.offsetTop - this.#rows.clientHeight / 2;
  }

  /** @param {Routine} routine */
  #routineRow({ name, first, instructions, calls, depth }) {
    const link = button(name, () => this.#goTo(first), { class: 'plain' });
    const count = `${instructions.toLocaleString('en')}${calls > 1 ? ` in ${calls} calls` : ''}`;
    return indented(element('li', {}, link, element('small', {}, count)), depth);
  }

  /**
   * @param {Trace} page
   * @param {number} row
   */
  #row({ first, instructions }, row) {
    const { address, label, statement, routine, depth } = instructions[row];
    const code = element(
      'code',
      {},
      element('span', {}, hex(address)),
      element('span', {}, label),
      statement,
    );
    code.addEventListener('click', () => this.#goTo(first + row));
    return element(
      'li',
      {},
      routine !== instructions[row - 1]?.routine && indented(element('b', {}, routine), depth),
      element('div', {}, this.breakpoints.dot(address), code),
    );
  }
}
