// The menu bar, with the keys of the WAI-ARIA pattern: arrows, Home, End, Enter, Space and Escape.
import { byId, element, setText } from './dom.js';

/**
 * Each function is asked again whenever the bar is refreshed.
 * @typedef {object} Item
 * @property {string | (() => string)} label
 * @property {() => void} choose
 * @property {string} [key] Its shortcut, which is only shown.
 * @property {() => boolean} [isEnabled]
 * @property {() => boolean} [isChecked]
 * @property {boolean} [isOneOfSeveral]
 *
 * @typedef {{title: string, items: Item[]}} Menu
 */

/**
 * @template T
 * @param {T[]} list
 * @param {number} at
 */
const wrapped = (list, at) => list[(at + list.length) % list.length];

export class MenuBar {
  #bar = byId('menus');
  /** @type {{title: HTMLElement, list: HTMLElement, rows: HTMLElement[], items: Item[]}[]} */
  #menus = [];
  #fixed;

  /** @param {Menu} fixed The menu that is always there. */
  constructor(fixed) {
    this.#fixed = fixed;
    this.#bar.addEventListener('keydown', (event) => this.#onKey(event));
    this.#bar.addEventListener('focusout', ({ relatedTarget }) => {
      if (!(relatedTarget instanceof Node && this.#bar.contains(relatedTarget))) this.#open(-1);
    });
    this.set([]);
  }

  /** @param {Menu[]} menus */
  set(menus) {
    this.#menus = [this.#fixed, ...menus].map((menu, at) => this.#build(menu, at));
    this.#bar.replaceChildren(
      ...this.#menus.map(({ title, list }) => element('li', { role: 'none' }, title, list)),
    );
    this.#open(-1);
    this.refresh();
  }

  refresh() {
    for (const { rows, items } of this.#menus) {
      items.forEach(({ label, isEnabled, isChecked }, at) => {
        setText(rows[at].children[0], typeof label === 'string' ? label : label());
        rows[at].setAttribute('aria-disabled', String(isEnabled?.() === false));
        if (isChecked) rows[at].setAttribute('aria-checked', String(isChecked()));
      });
    }
  }

  get #openAt() {
    return this.#menus.findIndex(({ list }) => !list.hidden);
  }

  /**
   * @param {Menu} menu
   * @param {number} at
   */
  #build({ title: text, items }, at) {
    const attributes = { role: 'menuitem', 'aria-haspopup': 'menu', tabindex: at === 0 ? 0 : -1 };
    const title = element('span', attributes, text);
    title.addEventListener('click', () => this.#open(this.#openAt === at ? -1 : at));
    title.addEventListener('mousemove', ({ movementX }) => {
      if (movementX === 0 || this.#openAt < 0) return;
      title.focus();
      this.#open(at);
    });
    const rows = items.map((item) => {
      const checkable = item.isOneOfSeveral ? 'menuitemradio' : 'menuitemcheckbox';
      const row = element(
        'li',
        { role: item.isChecked ? checkable : 'menuitem', tabindex: -1 },
        element('span'),
        item.key && element('kbd', { 'aria-hidden': 'true' }, item.key.toUpperCase()),
      );
      row.addEventListener('pointermove', () => row.focus());
      row.addEventListener('click', () => {
        if (item.isEnabled?.() === false) return;
        title.focus();
        this.#open(-1);
        item.choose();
      });
      return row;
    });
    return {
      title,
      rows,
      items,
      list: element('ul', { role: 'menu', 'aria-label': text }, ...rows),
    };
  }

  /** @param {number} which -1 closes them all. */
  #open(which) {
    this.#menus.forEach(({ title, list }, at) => {
      list.hidden = at !== which;
      title.setAttribute('aria-expanded', String(at === which));
    });
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const focused = /** @type {HTMLElement} */ (event.target);
    const at = this.#menus.findIndex(({ title }) => title.parentElement?.contains(focused));
    const { title, rows } = this.#menus[at];
    const row = rows.indexOf(focused);
    const enter = (/** @type {number} */ index) => {
      this.#open(at);
      wrapped(rows, index).focus();
    };
    const slide = (/** @type {number} */ by) => {
      const next = wrapped(this.#menus, at + by);
      const wasOpen = this.#openAt >= 0;
      next.title.focus();
      this.#open(wasOpen ? this.#menus.indexOf(next) : -1);
    };
    const choose = () => (row < 0 ? enter(0) : focused.click());
    const action = {
      ArrowLeft: () => slide(-1),
      ArrowRight: () => slide(1),
      ArrowDown: () => enter(row + 1),
      ArrowUp: () => enter(Math.max(row, 0) - 1),
      Home: () => enter(0),
      End: () => enter(-1),
      Enter: choose,
      ' ': choose,
      Escape: () => {
        title.focus();
        this.#open(-1);
      },
    }[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }
}
