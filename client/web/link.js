// The WebSocket: greets the server, keeps the heartbeat, and reconnects for as long as it takes.
import { VERSION } from './protocol.js';

/** @import { Request, ServerFrame } from './protocol.js' */

/**
 * @typedef {object} Listener
 * @property {() => void} onConnected Each time: whatever was not answered must be asked again.
 * @property {(frame: ServerFrame) => void} onFrame
 * @property {() => void} [onLost]
 * @property {boolean} [isResuming]
 */

const ANSWER_MS = 5000;
const FIRST_BACKOFF_MS = 100;
const LONGEST_BACKOFF_MS = 2000;

export class Link {
  /** The page's address as others should use it. */
  pageUrl = new URL('.', location.href).href;
  /** @type {number | undefined} 0 if the server takes none; unknown until it has answered. */
  maxUploadBytes;

  /** @type {Map<number, Listener>} */
  #listeners = new Map();
  /** @type {WebSocket | null} */
  #socket = null;
  #isWelcomed = false;
  #lastChannel = 0;
  #client = crypto.getRandomValues(new Uint32Array(1))[0];
  #attempt = 0;
  #backoffMs = FIRST_BACKOFF_MS;
  #heartbeatMs = 0;
  #deadlineMs = ANSWER_MS;
  #isProbing = false;
  #isPingDue = false;
  #watchdog = 0; // Without a socket, it is the next try.
  #trouble = '';
  #onTrouble;

  /** @param {(trouble: string) => void} onTrouble Gets an empty text when it is over. */
  constructor(onTrouble) {
    this.#onTrouble = onTrouble;
    addEventListener('online', () => this.#check());
    document.addEventListener('visibilitychange', () => document.hidden || this.#check());
    // Frames that waited for a frozen page hold times that are out of date, so it asks afresh.
    document.addEventListener('resume', () => this.hangUp('the page was asleep'));
    this.#connect();
  }

  /**
   * @param {Listener} listener
   * @returns {number} Its channel.
   */
  add(listener) {
    const channel = ++this.#lastChannel;
    this.#listeners.set(channel, listener);
    if (this.#isWelcomed) queueMicrotask(() => this.#listeners.get(channel)?.onConnected());
    return channel;
  }

  /** @param {number} channel */
  remove(channel) {
    if (this.#listeners.delete(channel)) this.send(channel, { leave: {} });
  }

  /**
   * Does nothing while the link is down.
   * @param {number} channel
   * @param {Request} body
   * @param {number} [request] For the answer to repeat.
   */
  send(channel, body, request) {
    if (this.#isWelcomed) this.#socket?.send(JSON.stringify({ channel, request, ...body }));
  }

  // Firefox puts off each WebSocket that follows failed ones, by up to a minute. A plain request
  // finds out first whether the server is back.
  async #probe() {
    if (this.#isProbing) return;
    this.#isProbing = true;
    const stop = new AbortController();
    const timer = setTimeout(() => stop.abort(), ANSWER_MS);
    const isUp = await fetch('healthz', { signal: stop.signal }).then(
      ({ status }) => status < 500, // A proxy may keep the route to itself.
      () => false,
    );
    clearTimeout(timer);
    this.#isProbing = false;
    if (isUp) this.#connect();
    else this.#tryAgainSoon();
  }

  #tryAgainSoon() {
    clearTimeout(this.#watchdog);
    this.#watchdog = setTimeout(() => this.#probe(), this.#backoffMs * (0.5 + Math.random() / 2));
    this.#backoffMs = Math.min(2 * this.#backoffMs, LONGEST_BACKOFF_MS);
  }

  #connect() {
    const socket = new WebSocket(new URL('ws', location.href).href.replace(/^http/, 'ws'));
    this.#socket = socket;
    this.#expectFrameWithin(ANSWER_MS);
    socket.onopen = () => {
      const resuming = [...this.#listeners.values()].some((each) => each.isResuming);
      const hello = { version: VERSION, resuming, client: this.#client, attempt: ++this.#attempt };
      socket.send(JSON.stringify({ hello }));
    };
    socket.onmessage = (event) => this.#take(JSON.parse(event.data));
    socket.onclose = () => this.hangUp('the server cannot be reached');
  }

  /** @param {ServerFrame} frame */
  #take(frame) {
    if (frame.error?.scope === 'SCOPE_CONNECTION') return this.hangUp(frame.error.message);
    if (frame.welcome) {
      this.#heartbeatMs = frame.welcome.heartbeat_ms;
      this.#deadlineMs = frame.welcome.deadline_ms;
      this.pageUrl = frame.welcome.page_url || this.pageUrl;
      this.maxUploadBytes = frame.welcome.max_upload_bytes ?? 0;
      this.#isWelcomed = true;
      this.#backoffMs = FIRST_BACKOFF_MS;
      this.#onTrouble((this.#trouble = ''));
      for (const listener of [...this.#listeners.values()]) listener.onConnected();
    }
    this.#expectFrameWithin(this.#deadlineMs);
    // Set from a message, not by the last timer: hidden tabs run chained timers once a minute.
    if (!this.#isPingDue) setTimeout(() => this.#ping(), this.#heartbeatMs);
    this.#isPingDue = true;
    this.#listeners.get(frame.channel)?.onFrame(frame);
  }

  #ping() {
    this.#isPingDue = false;
    this.send(0, { ping: {} });
  }

  /** @param {number} ms */
  #expectFrameWithin(ms) {
    clearTimeout(this.#watchdog);
    this.#watchdog = setTimeout(() => this.hangUp('the server does not answer'), ms);
  }

  // After a sleep the socket may look open and be dead.
  #check() {
    if (!this.#socket) return void this.#probe();
    this.send(0, { ping: {} });
    this.#expectFrameWithin(Math.min(ANSWER_MS, this.#deadlineMs));
  }

  /**
   * Closes the socket, and starts to reconnect.
   * @param {string} why
   */
  hangUp(why) {
    const socket = this.#socket;
    if (!socket) return;
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
    this.#socket = null;
    this.#isWelcomed = false;
    this.#onTrouble((this.#trouble ||= why));
    for (const listener of this.#listeners.values()) listener.onLost?.();
    this.#tryAgainSoon();
  }
}
