// The machine view: the instructions that one key ran, to step through in either direction. It asks
// the server for nothing while it is closed.
import { button, element, setText, titledWindow } from './dom.js';
import { Listing } from './listing.js';
import { MemoryPane } from './memory.js';
import { RegisterPane } from './registers.js';
import { counted } from './words.js';

/** @import { Channel } from './channel.js' */
/** @import { Found, ServerFrame, SourceLine, Trace } from './protocol.js' */

const PAGE = 100;

const HINT =
  'Click a dot, or press B, for a breakpoint. Click a word of memory, or a character of the display, to go back to what wrote it.';
const NOT_FOUND = {
  NEXT_BREAKPOINT: 'No breakpoint is reached after this.',
  LAST_BREAKPOINT: 'No breakpoint was reached before this.',
  AFTER_CALL: 'That call has not returned.',
  CALLER: 'No call is under way.',
  WRITER_OF_WORD: 'Nothing had been stored there by then.',
  WRITER_OF_BYTE: 'That was not found.',
};

export class MachineView {
  #summary = element('p', { role: 'status' });
  #line = element('div', { class: 'line' });
  #note = element('p', { class: 'note', role: 'status' }, HINT);
  #registers = new RegisterPane();
  #listing = new Listing((at) => this.#move(() => this.#goTo(at)));
  #slider = element('input', { type: 'range', min: 0, 'aria-label': 'Instruction' });
  #catchUp = button('Latest Key', () => this.#start(this.#latest), { hidden: '' });
  element = titledWindow(
    'Machine',
    'machine',
    this.#summary,
    this.#line,
    this.#registers.element,
    element(
      'div',
      { class: 'buttons' },
      button('Reverse', () => this.#seek('LAST_BREAKPOINT')),
      button('Back Out', () => this.#seek('CALLER')),
      button('Back', () => this.#move(() => this.#stepBy(-1))),
      button('Step', () => this.#move(() => this.#stepBy(1))),
      button('Step Over', () => this.#move(() => this.#stepOver())),
      button('Continue', () => this.#seek('NEXT_BREAKPOINT')),
      this.#catchUp,
      this.#slider,
    ),
    this.#note,
    this.#listing.element,
    this.#listing.breakpoints.element,
  );

  #channel;
  #memory;
  #lineAt;
  #ifNotFound = '';
  #step = -1;
  #latest = -1;
  /** @type {(() => void)[] | null} What was clicked while an answer is on its way, or null if none is. */
  #waiting = null;
  #isSeeking = false;
  /** @type {Map<number, Trace>} */
  #pages = new Map();
  /** @type {number | null} The instruction just run, or null for the whole step. */
  #at = null;

  /**
   * @param {Channel} channel
   * @param {(place: string) => SourceLine | undefined} lineAt Looks in the source of an upload.
   */
  constructor(channel, lineAt) {
    this.#channel = channel;
    this.#lineAt = lineAt;
    this.#memory = new MemoryPane(
      channel,
      (address) => this.#seek('WRITER_OF_WORD', address),
      () => this.#say(HINT),
    );
    this.#listing.breakpoints.element.after(this.#memory.element);
    this.element.hidden = true;
    this.#slider.addEventListener('input', () => {
      this.#say(HINT);
      this.#goTo(this.#slider.valueAsNumber);
    });
    this.element.addEventListener('keydown', (event) => {
      const by = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 }[event.key];
      if (event.target instanceof HTMLInputElement || event.ctrlKey || event.metaKey) return;
      if (event.key.toLowerCase() === 'b') {
        event.preventDefault();
        if (this.#current) this.#listing.breakpoints.toggle(this.#current.address);
      }
      if (!by) return;
      event.preventDefault();
      this.#move(() => this.#stepBy(by));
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
    if (!isLive || (this.#at === null && !this.#isSeeking)) this.#start(step);
  }

  focus() {
    this.#listing.focus();
    this.element.scrollIntoView({ block: 'nearest' });
  }

  /** @param {number} offset In the display. */
  goToWriterOf(offset) {
    this.#seek('WRITER_OF_BYTE', offset);
    this.focus();
  }

  /** Shows the line of source that the current instruction came from. */
  showLine() {
    const { line, place } = this.#current ?? {};
    const found = place ? this.#lineAt(place) : line;
    setText(this.#line, found ? `${found.file}:${found.number}  ${found.text}` : '');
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
   * @param {string} why
   * @param {string} kind Of the request.
   */
  takeRefusal(why, kind) {
    if (kind !== 'peek') this.#dropMoves();
    this.#say(why);
  }

  /** @param {string} text */
  #say(text) {
    setText(this.#note, text);
  }

  /** @param {() => void} move It starts where the last one ended, so it may have to wait its turn. */
  #move(move) {
    if (this.#waiting) return void this.#waiting.push(move);
    this.#say(HINT);
    move();
  }

  #dropMoves() {
    this.#waiting = null;
    this.#isSeeking = false;
  }

  /** @param {() => void} arrive Shows an answer. The moves that were waiting for it then follow. */
  #goOnAfter(arrive) {
    const moves = this.#waiting ?? [];
    this.#dropMoves();
    arrive();
    for (const move of moves) this.#move(move);
  }

  /** @param {number} by From either end of a key, it goes on into the neighbouring key. */
  #stepBy(by) {
    const last = this.#total - 1;
    if (by < 0 && this.#at === 0) {
      if (this.#step > 0) this.#load(this.#step - 1, Infinity);
      else this.#say('This is the first instruction of the match.');
    } else if (by > 0 && this.#at === last) {
      if (this.#step < this.#latest) this.#load(this.#step + 1, 0);
      else this.#say('This is the last instruction up to this key.');
    } else {
      this.#goTo((this.#at ?? (by < 0 ? this.#total : -1)) + by);
    }
  }

  #stepOver() {
    const [current, next] = [this.#current, this.#executed((this.#at ?? 0) + 1)];
    const mayBeCall = current && !(next && next.depth <= current.depth);
    if (mayBeCall) this.#seek('AFTER_CALL');
    else this.#stepBy(1);
  }

  /**
   * @param {keyof NOT_FOUND} goal
   * @param {number} [subject]
   */
  #seek(goal, subject) {
    this.#move(() => {
      const breakpoints = goal.endsWith('BREAKPOINT') ? this.#listing.breakpoints.all : undefined;
      if (breakpoints?.length === 0) return this.#say(`Set a breakpoint first. ${HINT}`);
      // The instruction on show has run, so it may be the writer, but is not stopped at again.
      const whole = goal === 'NEXT_BREAKPOINT' ? 0 : this.#total;
      const within = this.#at === null ? whole : this.#at + Number(goal === 'WRITER_OF_WORD');
      const position = Number(this.#pages.get(0)?.began_at ?? 0) + within;
      this.#ifNotFound = NOT_FOUND[goal];
      this.#say('Running the match again…');
      this.#waiting = [];
      this.#isSeeking = true;
      this.#channel.ask('seek', { position, goal: `GOAL_${goal}`, breakpoints, subject });
    });
  }

  /** @param {Found} found */
  #takeFound({ is_found: isFound, step, first }) {
    if (!this.#isSeeking) return;
    this.#goOnAfter(() => {
      this.#say(isFound ? HINT : this.#ifNotFound);
      if (isFound && step === this.#step) this.#goTo(first);
      else if (isFound) this.#load(step, first);
    });
  }

  /** @param {number} step Whatever was under way is given up. */
  #start(step) {
    this.#dropMoves();
    this.#say(HINT);
    this.#load(step, null);
  }

  /**
   * @param {number} step
   * @param {number | null} at Infinity for its last instruction.
   */
  #load(step, at) {
    if (document.activeElement === this.#catchUp) this.#listing.focus();
    this.#catchUp.hidden = step === this.#latest;
    this.#step = step;
    this.#pages.clear();
    this.#at = at;
    this.#draw();
  }

  /** @param {Trace} trace */
  #takeTrace(trace) {
    if (trace.step !== this.#step) return;
    this.#pages.set(trace.first, trace);
    if (trace.first === 0) {
      this.#slider.max = String(trace.total - 1);
      this.#listing.showRoutines(trace.routines);
      if (this.#at === Infinity) this.#at = Math.max(trace.total - 1, 0);
    }
    if (this.#isSeeking) this.#draw();
    else this.#goOnAfter(() => this.#draw());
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

  /** @param {number} at */
  #goTo(at) {
    if (this.#total === 0) return;
    this.#at = Math.max(Math.min(at, this.#total - 1), 0);
    this.#draw();
  }

  #draw() {
    const at = this.#at;
    // The first page describes the whole step.
    const first = at === null || !this.#pages.has(0) ? 0 : at - (at % PAGE);
    const page = this.#pages.get(first);
    if (!page) {
      this.#waiting ??= [];
      return this.#channel.ask('inspect', { step: this.#step, first });
    }
    this.#listing.show(page, at);
    this.#slider.valueAsNumber = at ?? this.#total;
    this.showLine();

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
}
