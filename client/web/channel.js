// One seat or spectator. It outlasts the link, and repeats what was not answered, so that no byte
// of the display and no key is lost or doubled.
import { playerAt } from './protocol.js';

/** @import { Link } from './link.js' */
/** @import { Opened, Refusal, Request, ServerFrame, State, Update } from './protocol.js' */

/**
 * @typedef {object} Viewer
 * @property {(opened: Opened) => void} [onOpened] With the display empty again.
 * @property {(state: State) => void} onState
 * @property {(refusal: Refusal, kind?: string) => void} onRefused With what `ask` was given.
 * @property {(frame: ServerFrame, isAwaited: boolean, kind?: string) => void} [onAnswer]
 * @property {() => void} [onCurrent] The channel has been opened, or opened again on a new link.
 *
 * @typedef {'resign' | 'rematch' | 'list_steps' | 'inspect' | 'seek' | 'peek' | 'read_source' |
 *   'read_rules' | 'attend' | 'organise' | 'read_standings' | 'list_event_games'} Question
 */

const RETRY_MS = 500;
const MOVING_MS = 100; // Another node takes a match over in about that time.
export const MOST_KEYS_TYPED_AHEAD = 1000;
export const NOTICEABLE_WAIT_MS = 300;

export class Channel {
  /** One character a byte. */
  display = '';
  /** @type {Opened | null} */
  opened = null;
  /** @type {State | null} */
  state = null;
  /** @type {number | null} When a key went unanswered or the link was lost, by `performance.now`. */
  stalledAt = null;
  /** @type {object[]} The pieces of an upload, which go before each try at opening. */
  pieces = [];

  #stateCameAt = 0;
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
  #keyRequest = 0;
  /** @type {Map<string, {fields: object, request: number}>} */
  #unanswered = new Map();
  #lastRequest = 0;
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
      onLost: () => (this.stalledAt ??= performance.now()),
      isResuming: token !== '',
    });
  }

  get own() {
    return this.state && this.opened ? playerAt(this.state, this.opened.seat) : undefined;
  }

  get holdsKeyboard() {
    return this.own !== undefined && this.state?.turn === this.own.seat;
  }

  /** The key that has been pressed and not yet played. */
  get pendingKey() {
    return this.#keys.length > 0 ? String.fromCharCode(this.#keys[0]) : '';
  }

  get roomForKeys() {
    return MOST_KEYS_TYPED_AHEAD - this.#keys.length;
  }

  /** The server's clocks are unknown while it is out of reach, so the state does not age then. */
  get stateAgeMs() {
    return Math.max((this.stalledAt ?? performance.now()) - this.#stateCameAt, 0);
  }

  get isStalled() {
    return this.stalledAt !== null && performance.now() - this.stalledAt >= NOTICEABLE_WAIT_MS;
  }

  close() {
    clearTimeout(this.#retryTimer);
    this.#link.remove(this.#number);
  }

  /**
   * Keys typed ahead go through only if the seat keeps the keyboard.
   * @param {string} keys
   */
  press(keys) {
    if (!this.holdsKeyboard || keys === '') return;
    this.#keys.push(...[...keys].map((key) => key.charCodeAt(0)));
    this.stalledAt ??= performance.now();
    if (this.#keyNumber === 0) this.#sendKey();
  }

  /**
   * Replaces the last request of its kind.
   * @param {Question} kind
   * @param {object} [fields]
   */
  ask(kind, fields = {}) {
    if (this.#isAsking(kind, fields)) return;
    const request = ++this.#lastRequest;
    this.#unanswered.set(kind, { fields, request });
    if (this.#isCurrent) this.#link.send(this.#number, { [kind]: fields }, request);
  }

  #open() {
    this.#isOpen = this.#isCurrent = false;
    const from = { match: this.opened?.match, offset: this.display.length };
    const again = this.#token ? { resume: { token: this.#token, ...from } } : { watch: from };
    if (this.#opening) for (const upload of this.pieces) this.#link.send(this.#number, { upload });
    this.#link.send(this.#number, this.#opening ?? again);
  }

  #sendKey() {
    if (!this.#isCurrent || this.#keys.length === 0 || !this.own) return;
    if (this.#keyNumber === 0) this.#keyRequest = ++this.#lastRequest;
    this.#keyNumber = this.own.next_key;
    this.#link.send(
      this.#number,
      { key: { number: this.#keyNumber, key: this.#keys[0] } },
      this.#keyRequest,
    );
  }

  #sendUnanswered() {
    this.#sendKey();
    for (const [kind, { fields, request }] of this.#unanswered) {
      this.#link.send(this.#number, { [kind]: fields }, request);
    }
  }

  #dropKey() {
    this.#keys.shift();
    this.#keyNumber = 0;
    this.stalledAt = this.#keys.length > 0 ? performance.now() : null;
  }

  /** @param {ServerFrame} frame */
  #take(frame) {
    if (frame.opened) return this.#takeOpened(frame.opened);
    if (frame.update) return this.#takeUpdate(frame.update);
    if (frame.error) return this.#takeRefusal(frame.error, frame.request);
    const kind = this.#settle(frame.request ?? this.#guessAnswered(frame));
    this.#viewer.onAnswer?.(frame, kind !== undefined, kind);
  }

  /** @param {number | undefined} request */
  #settle(request) {
    const [kind] = [...this.#unanswered].find(([, asked]) => asked.request === request) ?? [];
    if (kind) this.#unanswered.delete(kind);
    return kind;
  }

  /**
   * @param {string} kind
   * @param {object} fields
   */
  #isAsking(kind, fields) {
    return JSON.stringify(this.#unanswered.get(kind)?.fields) === JSON.stringify(fields);
  }

  /**
   * These two are for a node of version 0.1, which repeats no number.
   * @param {ServerFrame} frame
   */
  #guessAnswered({ step_list: steps, trace }) {
    const kind = trace ? 'inspect' : 'list_steps';
    const fields = trace ? { step: trace.step, first: trace.first } : { first: steps?.first };
    return this.#isAsking(kind, fields) ? this.#unanswered.get(kind)?.request : undefined;
  }

  /** @param {Refusal} refusal */
  #guessRequest({ key_number: key }) {
    if (key === 0) return this.#unanswered.get('rematch')?.request;
    return key === this.#keyNumber ? this.#keyRequest : undefined;
  }

  /** @param {Opened} opened */
  #takeOpened(opened) {
    this.#isOpen = true;
    // A player who waits to be paired asks afresh each time, and may be given another match.
    if (!this.#opening?.play) this.#opening = null;
    if (this.opened?.match === opened.match) return;
    this.opened = opened;
    this.display = '';
    this.#viewer.onOpened?.(opened);
  }

  /** @param {Update} update */
  #takeUpdate({ offset, display, state }) {
    // A request that was repeated is answered again, from where it asked.
    const bytes = atob(display);
    const known = this.display.length - Number(offset);
    if (known < 0) return this.#link.hangUp('the server skipped part of the display');
    if (known > bytes.length) return;
    this.display += bytes.slice(known);
    if (!state) return;
    this.state = state;
    this.#stateCameAt = performance.now();
    if (state.phase !== 'PHASE_WAITING') this.#opening = null;
    if (state.outcome) this.#unanswered.delete('resign');
    if (this.#keyNumber !== 0 && this.own?.next_key !== this.#keyNumber) this.#dropKey();
    while (!this.holdsKeyboard && this.#keys.length > 0) this.#dropKey();
    if (this.#keys.length === 0) this.stalledAt = null;
    if (!this.#isCurrent) {
      this.#isCurrent = true;
      this.#sendUnanswered();
      this.#viewer.onCurrent?.();
    } else if (this.#keyNumber === 0) {
      this.#sendKey();
    }
    this.#viewer.onState(state);
  }

  /**
   * @param {Refusal} refusal
   * @param {number} [request]
   */
  #takeRefusal(refusal, request = this.#guessRequest(refusal)) {
    // A request that crossed the closing of its channel goes out again when that is reopened.
    if (refusal.code === 'ERROR_CODE_UNKNOWN_CHANNEL') return;
    if (refusal.scope === 'SCOPE_CHANNEL') this.#isOpen = this.#isCurrent = false;
    if (refusal.retry) {
      clearTimeout(this.#retryTimer);
      const retry = () => (this.#isOpen ? this.#sendUnanswered() : this.#open());
      const isMoving = refusal.code === 'ERROR_CODE_MATCH_MOVING';
      this.#retryTimer = setTimeout(retry, isMoving ? MOVING_MS : RETRY_MS);
    } else if (!this.#isOpen) {
      this.close();
    } else if (this.#keyNumber !== 0 && request === this.#keyRequest) {
      this.#dropKey();
      this.#sendKey();
    } else {
      return this.#viewer.onRefused(refusal, this.#settle(request));
    }
    this.#viewer.onRefused(refusal);
  }
}
