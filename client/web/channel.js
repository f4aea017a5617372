// One seat or spectator. It outlasts the link, and repeats what was not answered, so that no byte
// of the display and no key is lost or doubled.
import { playerAt } from './protocol.js';

/** @import { Link } from './link.js' */
/** @import { Opened, Refusal, Request, ServerFrame, State, Update } from './protocol.js' */

/**
 * @typedef {object} Viewer
 * @property {(opened: Opened) => void} onOpened With the display empty again.
 * @property {(state: State) => void} onState
 * @property {(refusal: Refusal) => void} onRefused
 * @property {(frame: ServerFrame) => void} onAnswer
 */

const RETRY_MS = 500;
const MOST_KEYS_TYPED_AHEAD = 64;

export class Channel {
  /** One character a byte. */
  display = '';
  /** @type {Opened | null} */
  opened = null;
  /** @type {State | null} */
  state = null;

  #link;
  #viewer;
  #token;
  #number;
  /** @type {Request | null} */
  #opening;
  #isOpen = false;
  #isCurrent = false; // It has had the state on this link, so requests can go out.
  /** @type {number[]} */
  #keys = [];
  #keyNumber = 0; // Of the first of those, once it has been sent.
  /** @type {Map<string, object>} */
  #unanswered = new Map();
  #retryTimer = 0;

  /**
   * @param {Link} link
   * @param {Request} opening
   * @param {string} token Empty for a spectator.
   * @param {Viewer} viewer
   */
  constructor(link, opening, token, viewer) {
    this.#link = link;
    this.#opening = opening;
    this.#token = token;
    this.#viewer = viewer;
    this.#number = link.add({
      onConnected: () => this.#open(),
      onFrame: (frame) => this.#take(frame),
      isResuming: token !== '',
    });
  }

  get own() {
    return this.state && this.opened ? playerAt(this.state, this.opened.seat) : undefined;
  }

  get holdsKeyboard() {
    return this.own !== undefined && this.state?.turn === this.own.seat;
  }

  close() {
    clearTimeout(this.#retryTimer);
    this.#link.remove(this.#number);
  }

  /**
   * Keys typed ahead go through only if the seat keeps the keyboard.
   * @param {string} key
   */
  press(key) {
    if (!this.holdsKeyboard || this.#keys.length >= MOST_KEYS_TYPED_AHEAD) return;
    this.#keys.push(key.charCodeAt(0));
    if (this.#keyNumber === 0) this.#sendKey();
  }

  /**
   * Replaces the last request of its kind.
   * @param {'resign' | 'rematch' | 'list_steps' | 'inspect'} kind
   * @param {object} [fields]
   */
  ask(kind, fields = {}) {
    if (JSON.stringify(this.#unanswered.get(kind)) === JSON.stringify(fields)) return;
    this.#unanswered.set(kind, fields);
    if (this.#isCurrent) this.#link.send(this.#number, { [kind]: fields });
  }

  #open() {
    this.#isOpen = this.#isCurrent = false;
    const from = { match: this.opened?.match, offset: this.display.length };
    const again = this.#token ? { resume: { token: this.#token, ...from } } : { watch: from };
    this.#link.send(this.#number, this.#opening ?? again);
  }

  #sendKey() {
    if (!this.#isCurrent || this.#keys.length === 0 || !this.own) return;
    this.#keyNumber = this.own.next_key;
    this.#link.send(this.#number, { key: { number: this.#keyNumber, key: this.#keys[0] } });
  }

  #sendUnanswered() {
    this.#sendKey();
    for (const [kind, fields] of this.#unanswered)
      this.#link.send(this.#number, { [kind]: fields });
  }

  #dropKey() {
    this.#keys.shift();
    this.#keyNumber = 0;
  }

  /** @param {ServerFrame} frame */
  #take(frame) {
    if (frame.opened) return this.#takeOpened(frame.opened);
    if (frame.update) return this.#takeUpdate(frame.update);
    if (frame.error) return this.#takeRefusal(frame.error);
    const { step_list: steps, trace } = frame;
    if (steps) this.#settle('list_steps', { first: steps.first });
    if (trace) this.#settle('inspect', { step: trace.step, first: trace.first });
    this.#viewer.onAnswer(frame);
  }

  /**
   * @param {string} kind
   * @param {object} answered
   */
  #settle(kind, answered) {
    if (JSON.stringify(this.#unanswered.get(kind)) === JSON.stringify(answered)) {
      this.#unanswered.delete(kind);
    }
  }

  /** @param {Opened} opened */
  #takeOpened(opened) {
    this.#isOpen = true;
    // A player who waits to be paired asks afresh each time, and may be given another match.
    if (!this.#opening?.play) this.#opening = null;
    if (this.opened?.match === opened.match) return;
    this.opened = opened;
    this.display = '';
    this.#viewer.onOpened(opened);
  }

  /** @param {Update} update */
  #takeUpdate({ offset, display, state }) {
    this.display += atob(display).slice(this.display.length - Number(offset));
    if (!state) return;
    this.state = state;
    if (state.phase !== 'PHASE_WAITING') this.#opening = null;
    if (state.outcome) this.#unanswered.delete('resign');
    if (this.#keyNumber !== 0 && this.own?.next_key !== this.#keyNumber) this.#dropKey();
    while (!this.holdsKeyboard && this.#keys.length > 0) this.#dropKey();
    if (!this.#isCurrent) {
      this.#isCurrent = true;
      this.#sendUnanswered();
    } else if (this.#keyNumber === 0) {
      this.#sendKey();
    }
    this.#viewer.onState(state);
  }

  /** @param {Refusal} refusal */
  #takeRefusal(refusal) {
    // A request that crossed the closing of its channel goes out again when that is reopened.
    if (refusal.code === 'ERROR_CODE_UNKNOWN_CHANNEL') return;
    if (refusal.scope === 'SCOPE_CHANNEL') this.#isOpen = this.#isCurrent = false;
    if (refusal.retry) {
      clearTimeout(this.#retryTimer);
      const retry = () => (this.#isOpen ? this.#sendUnanswered() : this.#open());
      this.#retryTimer = setTimeout(retry, RETRY_MS);
    } else if (!this.#isOpen) {
      this.close();
    } else if (refusal.key_number === 0) {
      this.#unanswered.delete('rematch');
    } else if (refusal.key_number === this.#keyNumber) {
      this.#dropKey();
      this.#sendKey();
    }
    this.#viewer.onRefused(refusal);
  }
}
