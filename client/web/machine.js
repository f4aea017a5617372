// The machine view: the instructions that one key ran, to step through in either direction. It asks
// the server for nothing while it is closed.
import { Breakpoints } from './breakpoints.js';
import { button, element, setText, titledWindow } from './dom.js';
import { MemoryPane } from './memory.js';
import { RegisterPane } from './registers.js';
import { counted, hex } from './words.js';

/** @import { Channel } from './channel.js' */
/** @import { Found, Routine, ServerFrame, Trace } from './protocol.js' */

const PAGE = 100;
const DEEPEST_INDENT = 6;

const HINT =
  'Click a dot, or press B, for a breakpoint. Click a word of memory, or a character of the display, to go back to what wrote it.';
const NOT_FOUND = {
  NEXT_BREAKPOINT: 'No breakpoint is reached after this.',
  LAST_BREAKPOINT: 'No breakpoint was reached before this.',
  CALLER: 'No call is under way.',
  WRITER_OF_WORD: 'Nothing had been stored there by then.',
  WRITER_OF_BYTE: 'That was not found.',
};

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
  #note = element('p', { class: 'note', role: 'status' }, HINT);
  #registers = new RegisterPane();
  #routines = element('ul', { class: 'routines', 'aria-label': 'Subroutines' });
  #listing = element('ol', { class: 'listing', tabindex: 0, 'aria-label': 'Instructions' });
  #breakpoints = new Breakpoints(this.#listing);
  #slider = element('input', { type: 'range', min: 0, 'aria-label': 'Instruction' });
  #catchUp = button('Latest Key', () => this.#load(this.#latest), { hidden: '' });
  element = titledWindow(
    'Machine',
    'machine',
    this.#summary,
    this.#registers.element,
    element(
      'div',
      { class: 'buttons' },
      button('Reverse', () => this.#seek('LAST_BREAKPOINT')),
      button('Back Out', () => this.#seek('CALLER')),
      button('Back', () => this.#inTurn(() => this.#goTo((this.#at ?? this.#total) - 1))),
      button('Step', () => this.#inTurn(() => this.#goTo((this.#at ?? -1) + 1))),
      button('Step Over', () =>
        this.#inTurn(() => this.#goTo((this.#at ?? -1) + 1, this.#current?.depth)),
      ),
      button('Continue', () => this.#seek('NEXT_BREAKPOINT')),
      this.#catchUp,
      this.#slider,
    ),
    this.#note,
    element('div', { class: 'panes' }, this.#routines, this.#listing),
    this.#breakpoints.element,
  );

  #channel;
  #memory;
  #ifNotFound = '';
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
    this.#memory = new MemoryPane(channel, (address) => this.#seek('WRITER_OF_WORD', address));
    this.#breakpoints.element.after(this.#memory.element);
    this.element.hidden = true;
    this.#slider.addEventListener('input', () => this.#goTo(this.#slider.valueAsNumber));
    this.element.addEventListener('keydown', (event) => {
      const by = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 }[event.key];
      if (event.target instanceof HTMLInputElement || event.ctrlKey || event.metaKey) return;
      if (event.key.toLowerCase() === 'b') {
        event.preventDefault();
        if (this.#current) this.#breakpoints.toggle(this.#current.address);
      }
      if (!by) return;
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

  /** @param {number} offset In the display. */
  goToWriterOf(offset) {
    this.#seek('WRITER_OF_BYTE', offset);
    this.focus();
  }

  /** @param {string} text */
  say(text) {
    setText(this.#note, text);
  }

  /**
   * @param {ServerFrame} answer
   * @param {boolean} isAwaited
   */
  take({ trace, found, memory }, isAwaited) {
    if (trace) this.#takeTrace(trace);
    if (found && isAwaited) this.#takeFound(found);
    if (memory && isAwaited) this.#memory.take(memory);
  }

  /**
   * @param {keyof NOT_FOUND} goal
   * @param {number} [subject]
   */
  #seek(goal, subject) {
    this.#inTurn(() => {
      const breakpoints = goal.endsWith('BREAKPOINT') ? this.#breakpoints.all : undefined;
      if (breakpoints?.length === 0) return this.say(`Set a breakpoint first. ${HINT}`);
      // The instruction on show has run, so it may be the writer, but is not stopped at again.
      const whole = goal === 'NEXT_BREAKPOINT' ? 0 : this.#total;
      const within = this.#at === null ? whole : this.#at + Number(goal === 'WRITER_OF_WORD');
      const position = Number(this.#pages.get(0)?.began_at ?? 0) + within;
      this.#ifNotFound = NOT_FOUND[goal];
      this.say('Searching…');
      this.#channel.ask('seek', { position, goal: `GOAL_${goal}`, breakpoints, subject });
    });
  }

  /** @param {Found} found */
  #takeFound({ is_found: isFound, step, first }) {
    this.say(isFound ? HINT : this.#ifNotFound);
    if (isFound && step === this.#step) this.#inTurn(() => this.#goTo(first));
    else if (isFound) this.#load(step, first);
  }

  /** @param {() => void} move It depends on where the last one ended. */
  #inTurn(move) {
    if (this.#waiting) this.#waiting.push(move);
    else move();
  }

  /**
   * @param {number} step
   * @param {number | null} [at]
   */
  #load(step, at = null) {
    if (document.activeElement === this.#catchUp) this.#listing.focus();
    this.#catchUp.hidden = step === this.#latest;
    this.#waiting = null;
    this.#step = step;
    this.#pages.clear();
    this.#at = at;
    this.#deepest = Infinity;
    this.#draw();
  }

  /** @param {Trace} trace */
  #takeTrace(trace) {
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
    // The first page describes the whole step.
    const first = at === null || !this.#pages.has(0) ? 0 : at - (at % PAGE);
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

    const { before, after, began_at: beganAt } = this.#pages.get(0) ?? {};
    if (beganAt) this.#memory.show(Number(beganAt) + (at === null ? this.#total : at + 1));
    const current = this.#current;
    const key = this.#step === 0 ? 'Starting up' : `Key ${this.#step}`;
    const ran = counted(this.#total, 'instruction');
    if (at === null || !current) {
      setText(this.#summary, `${key} ran ${ran}.`);
      return this.#registers.show(after, before);
    }
    setText(
      this.#summary,
      `${key}, ${at + 1} of ${ran}, in ${current.routine}: ${current.statement}`,
    );
    this.#registers.show(current.after, at === 0 ? before : this.#executed(at - 1)?.after);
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
      element('div', {}, this.#breakpoints.dot(address), code),
    );
  }
}
