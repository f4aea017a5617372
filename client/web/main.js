// Chooses the view from the address.
//
//   #/              the lobby
//   #/join/INVITE   an invitation
//   #/other/INVITE  the same, even for the browser that is hosting
//   #/match/ID      this browser's seat there if it has one, else watching
//   #/watch/ID      watching, whatever seats it has
//   #/watch         TV: one live match after another
//   #/event/ID      an event, for its entrants and its organiser
//   #/wall/ID       the same event, for a projector
//   #/me            this user's record and matches
//   #/me/CODE       becoming the person who made that code on another device
//   #/new           a seat that has been asked for and not yet given
import { showAbout } from './about.js';
import { readAddress, setAddress } from './address.js';
import { Banners } from './banners.js';
import { closeDialog, isDialogOpen } from './dialogs.js';
import { byId, setText } from './dom.js';
import { EventView } from './event.js';
import { Invitation } from './invitation.js';
import { Link } from './link.js';
import { Lobby } from './lobby.js';
import { Lookout } from './lookout.js';
import { MatchView } from './match.js';
import { handover, Me } from './me.js';
import { MenuBar } from './menus.js';
import { brokenLink } from './notices.js';
import { isEventId } from './protocol.js';
import { keepSeat, newSeat, ownSeat, savedSeats } from './seats.js';
import { heldElsewhere } from './tabs.js';
import { Tv } from './tv.js';
import { takeDroppedFiles } from './upload.js';
import { asSentence } from './view.js';
import { Wall } from './wall.js';

/** @import { SavedSeat } from './seats.js' */

/**
 * @typedef {object} View
 * @property {HTMLElement} element
 * @property {() => void} [open]
 * @property {() => void} [close]
 * @property {(event: KeyboardEvent) => void} [onKey] For a key that no field or control has used.
 */

/** @param {KeyboardEvent} event */
function isSpokenFor(event) {
  const { target, key } = event;
  // Windows reports AltGr, with which many keyboards type symbols, as Ctrl and Alt together.
  const isShortcut = (event.ctrlKey || event.altKey) && !event.getModifierState('AltGraph');
  if (event.defaultPrevented || event.metaKey || isShortcut || isDialogOpen()) return true;
  if (!(target instanceof Element)) return false;
  if (target.matches('input:read-write')) return true;
  return target.matches('input:not([readonly]), select') && key.length !== 1; // A slider's arrows, say.
}

export class App {
  link = new Link((trouble) => {
    setText(byId('trouble'), trouble && `${asSentence(trouble)} Reconnecting…`);
  });
  menus = new MenuBar({
    title: 'LC-2',
    items: [
      { label: 'About Tic-Tac-Toe…', choose: showAbout },
      { label: 'My Matches', choose: () => this.go('#/me') },
      { label: 'Lobby', choose: () => this.go('#/') },
    ],
  });
  banners = new Banners(this);
  #lookout = new Lookout(this.link, (calling) => {
    this.banners.show(calling);
    this.setTitle(this.#title);
  });
  /** @type {View | undefined} */
  #view;
  /** @type {Tv | undefined} */
  #tv;
  #routings = 0;
  #usualTitle = document.title;
  #title = this.#usualTitle;

  start() {
    addEventListener('hashchange', () => this.#route());
    addEventListener('keydown', (event) => isSpokenFor(event) || this.#view?.onKey?.(event));
    takeDroppedFiles(this);
    this.#route();
    void this.#lookout.start();
  }

  /** @param {string} title */
  setTitle(title) {
    this.#title = title;
    document.title = this.banners.isCalling ? `Your opponent is waiting · ${title}` : title;
  }

  /**
   * @param {string} hash
   * @param {{replace?: boolean}} [how]
   */
  go(hash, { replace = false } = {}) {
    setAddress(hash, replace);
    this.#route();
  }

  /**
   * Sits in a saved seat, even if another tab is sitting there.
   * @param {SavedSeat} seat
   * @param {{replace?: boolean}} [how]
   */
  returnTo(seat, how) {
    keepSeat(seat);
    this.go(`#/match/${seat.match}`, how);
  }

  /**
   * @param {'play' | 'host' | 'join'} kind
   * @param {Record<string, unknown>} fields
   * @param {{replace?: boolean}} [how]
   */
  takeSeat(kind, fields, how) {
    newSeat(kind, fields);
    this.go('#/new', how);
  }

  /** @param {View} view */
  show(view) {
    const isFirst = this.#view === undefined;
    this.#view?.close?.();
    this.#view = view;
    view.open?.();
    closeDialog();
    this.menus.set([]);
    this.setTitle(this.#usualTitle);
    byId('desk').replaceChildren(view.element);
    scrollTo(0, 0);
    if (!isFirst) view.element.querySelector('h2')?.focus();
  }

  /** @returns {void} */
  #route() {
    ++this.#routings;
    this.#tv?.close();
    this.banners.dropQueueNotice();
    const { kind, id } = readAddress();
    const own = ownSeat();
    const code = id.toUpperCase();
    if (['join', 'other', 'match'].includes(kind) && !id) return this.show(brokenLink(this));
    if (kind === 'me') return this.show(id ? handover(this, id) : new Me(this));
    if (isEventId(id))
      return this.show(new (kind === 'wall' ? Wall : EventView)(this, id.toLowerCase()));
    if (kind === 'event' || kind === 'wall') return this.show(brokenLink(this, 'event'));
    const used = [own, ...savedSeats()].find(
      (seat) =>
        seat?.match && (seat.invite === code || (kind === 'join' && seat.ownInvite === code)),
    );
    if (kind === 'join' || kind === 'other') {
      return used ? this.returnTo(used, { replace: true }) : this.show(new Invitation(this, code));
    }
    if ((kind === 'new' && own) || (kind === 'match' && own?.match === id.toLowerCase())) {
      return this.show(new MatchView(this, { seat: own }));
    }
    if (kind === 'match') return void this.#resumeOrWatch(id.toLowerCase());
    if (kind === 'watch' && !id) {
      this.#tv = new Tv(this);
      return;
    }
    this.show(kind === 'watch' ? new MatchView(this, { match: id }) : new Lobby(this));
  }

  /** @param {string} match */
  async #resumeOrWatch(match) {
    const routing = this.#routings;
    const seats = savedSeats().filter((seat) => seat.match === match);
    const held = seats.length > 0 ? await heldElsewhere() : new Set();
    if (this.#routings !== routing) return;
    const seat = seats.find(({ token }) => !held.has(token));
    if (seat) keepSeat(seat);
    this.show(new MatchView(this, { seat, match }));
  }
}

new App().start();
