// The machine view: the registers, and the instructions that one key ran. It asks the server for
// nothing while it is closed.
import { button, element, setText, titledWindow } from './dom.js';
import { counted } from './words.js';

/** @import { Channel } from './channel.js' */
/** @import { Registers, Routine, Trace } from './protocol.js' */

const PAGE = 100;
const DEEPEST_INDENT = 6;

/** @param {number} word */
const hex = (word) => `x${word.toString(16).toUpperCase().padStart(4, '0')}`;

/**
 * @param {Registers} registers
 * @returns {string[][]}
 */
const named = ({ r, pc, condition }) => [
  ...r.map((value, at) => [`R${at}`, hex(value)]),
  ['PC', hex(pc)],
  ['CC', [...'NZP'].filter((_, bit) => condition & (4 >> bit)).join('') || '-'],
];

/**
 * @param {HTMLElement} node
 * @param {number} depth
 */
function indented(node, depth) {
  node.style.setProperty('--depth', String(Math.min(depth, DEEPEST_INDENT)));
  return node;
}

export class MachineView {
  #summary = element('p', { role: 'status' });
  #registers = element('dl', { class: 'registers', 'aria-label': 'Registers' });
  #routines = element('ul', { class: 'routines', 'aria-label': 'Subroutines' });
  #listing = element('ol', { class: 'listing', tabindex: 0, 'aria-label': 'Instructions' });
  #slider = element('input', { type: 'range', min: 0, 'aria-label': 'Instruction' });
  #catchUp = button('Latest Key', () => this.#load(this.#latest), { hidden: '' });
  element = titledWindow(
    'Machine',
    'machine',
    this.#summary,
    this.#registers,
    element(
      'div',
      { class: 'buttons' },
      button('Back', () => this.#inTurn(() => this.#goTo((this.#at ?? this.#total) - 1))),
      button('Step', () => this.#inTurn(() => this.#goTo((this.#at ?? -1) + 1))),
      button('Step Over', () =>
        this.#inTurn(() => this.#goTo((this.#at ?? -1) + 1, this.#current?.depth)),
      ),
      this.#catchUp,
      this.#slider,
    ),
    element('div', { class: 'panes' }, this.#routines, this.#listing),
  );

  #channel;
  #step = -1;
  #latest = -1;
  /** @type {(() => void)[] | null} What was clicked while a page is on its way, or null if none is. */
  #waiting = null;
  /** @type {Map<number, Trace>} */
  #pages = new Map();
  /** @type {number | null} The instruction just run, or null for the whole step. */
  #at = null;
  #deepest = Infinity; // Stepping over: whatever is deeper is passed.
  /** @type {Trace | undefined} */
  #listed;

  /** @param {Channel} channel */
  constructor(channel) {
    this.#channel = channel;
    this.element.hidden = true;
    this.#slider.addEventListener('input', () => this.#goTo(this.#slider.valueAsNumber));
    this.element.addEventListener('keydown', (event) => {
      const by = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 }[event.key];
      if (!by || event.target === this.#slider) return;
      event.preventDefault();
      this.#goTo((this.#at ?? -1) + by);
    });
  }

  /**
   * Someone who is stepping through a key stays there while the match goes on.
   * @param {number} step
   * @param {boolean} isLive
   */
  show(step, isLive) {
    if (this.element.hidden || step === this.#latest) return;
    this.#latest = step;
    this.#catchUp.hidden = false;
    if (!isLive || this.#at === null) this.#load(step);
  }

  focus() {
    this.#listing.focus({ preventScroll: true });
    this.element.scrollIntoView({ block: 'nearest' });
  }

  /** @param {() => void} move It depends on where the last one ended. */
  #inTurn(move) {
    if (this.#waiting) this.#waiting.push(move);
    else move();
  }

  /** @param {number} step */
  #load(step) {
    if (document.activeElement === this.#catchUp) this.#listing.focus();
    this.#catchUp.hidden = true;
    this.#waiting = null;
    this.#step = step;
    this.#pages.clear();
    this.#at = null;
    this.#draw();
  }

  /** @param {Trace} trace */
  take(trace) {
    if (trace.step !== this.#step) return;
    this.#pages.set(trace.first, trace);
    if (trace.first === 0) {
      this.#slider.max = String(trace.total - 1);
      this.#routines.replaceChildren(...trace.routines.map((each) => this.#routineRow(each)));
    }
    const moves = this.#waiting ?? [];
    this.#waiting = null;
    this.#draw();
    for (const move of moves) this.#inTurn(move);
  }

  get #total() {
    return this.#pages.get(0)?.total ?? 0;
  }

  get #current() {
    return this.#at === null ? undefined : this.#executed(this.#at);
  }

  /** @param {number} at */
  #executed(at) {
    return this.#pages.get(at - (at % PAGE))?.instructions[at % PAGE];
  }

  /**
   * @param {number} at
   * @param {number} [deepest]
   */
  #goTo(at, deepest = Infinity) {
    if (this.#total === 0) return;
    this.#at = Math.max(Math.min(at, this.#total - 1), 0);
    this.#deepest = deepest;
    this.#draw();
  }

  #draw() {
    const isTooDeep = () => (this.#current?.depth ?? 0) > this.#deepest;
    while (this.#at !== null && this.#at < this.#total - 1 && isTooDeep()) ++this.#at;
    const at = this.#at;
    const first = at === null ? 0 : at - (at % PAGE);
    const page = this.#pages.get(first);
    if (!page) {
      this.#waiting ??= [];
      return this.#channel.ask('inspect', { step: this.#step, first });
    }

    if (this.#listed !== page) {
      this.#listed = page;
      this.#listing.replaceChildren(...page.instructions.map((_, row) => this.#row(page, row)));
      this.#listing.scrollTop = 0;
    }
    this.#markCurrentRow(at === null ? -1 : at - first);
    this.#slider.valueAsNumber = at ?? this.#total;

    const { before, after } = this.#pages.get(0) ?? {};
    const current = this.#current;
    const ran = counted(this.#total, 'instruction');
    if (at === null || !current) {
      setText(
        this.#summary,
        `${this.#step === 0 ? 'Starting up' : `Key ${this.#step}`} ran ${ran}.`,
      );
      return this.#showRegisters(after, before);
    }
    setText(this.#summary, `${at + 1} of ${ran}, in ${current.routine}: ${current.statement}`);
    this.#showRegisters(current.after, at === 0 ? before : this.#executed(at - 1)?.after);
  }

  /** @param {number} current */
  #markCurrentRow(current) {
    [...this.#listing.children].forEach((row, at) => {
      row.setAttribute('aria-current', String(at === current));
    });
    const row = this.#listing.children[current];
    if (row instanceof HTMLElement) {
      this.#listing.scrollTop = row.offsetTop - this.#listing.clientHeight / 2;
    }
  }

  /**
   * @param {Registers | undefined} now
   * @param {Registers | undefined} before
   */
  #showRegisters(now, before = now) {
    if (!now || !before) return;
    const earlier = named(before);
    this.#registers.replaceChildren(
      ...named(now).map(([name, value], at) =>
        element(
          'div',
          { class: name !== 'PC' && value !== earlier[at][1] ? 'changed' : '' },
          element('dt', {}, name),
          element('dd', {}, value),
        ),
      ),
    );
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
    const item = element(
      'li',
      {},
      routine !== instructions[row - 1]?.routine && indented(element('b', {}, routine), depth),
      element('code', {}, element('span', {}, hex(address)), element('span', {}, label), statement),
    );
    item.addEventListener('click', () => this.#goTo(first + row));
    return item;
  }
}
