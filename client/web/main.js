// Chooses the view from the address. Routes follow the '#', so an invite reaches no log or preview.
//
//   #/              the lobby
//   #/join/INVITE   an invitation
//   #/other/INVITE  the same, even for the browser that is hosting
//   #/match/ID      this browser's seat there if it has one, else watching
//   #/watch/ID      watching, whatever seats it has
//   #/watch         TV: one live match after another
//   #/new           a seat that has been asked for and not yet given
import { showAbout } from './about.js';
import { closeDialog, isDialogOpen } from './dialogs.js';
import { byId, setText } from './dom.js';
import { Link } from './link.js';
import { Lobby } from './lobby.js';
import { Lookout } from './lookout.js';
import { MatchView } from './match.js';
import { MenuBar } from './menus.js';
import { brokenLink, invitation } from './notices.js';
import { keepSeat, newSeat, ownSeat, savedSeats } from './seats.js';
import { heldElsewhere } from './tabs.js';
import { Tv } from './tv.js';
import { takeDroppedFiles } from './upload.js';
import { asSentence } from './view.js';

/** @typedef {{element: HTMLElement, open?: () => void, close?: () => void, onKey?: (key: string) => void}} View */

const LONGEST_ID = 40;

export class App {
  link = new Link((trouble) => {
    setText(byId('trouble'), trouble && `${asSentence(trouble)} Reconnecting…`);
  });
  menus = new MenuBar({
    title: 'LC-2',
    items: [
      { label: 'About Tic-Tac-Toe…', choose: showAbout },
      { label: 'Lobby', choose: () => this.go('#/') },
    ],
  });
  lookout = new Lookout(this.link, () => this.setTitle(this.#title));
  /** @type {View | undefined} */
  #view;
  /** @type {Tv | undefined} */
  #tv;
  #usualTitle = document.title;
  #title = this.#usualTitle;

  start() {
    addEventListener('hashchange', () => this.#route());
    addEventListener('keydown', (event) => {
      const isShortcut = event.ctrlKey || event.metaKey || event.altKey || event.key.length !== 1;
      if (isShortcut || isDialogOpen() || event.target instanceof HTMLInputElement) return;
      this.#view?.onKey?.(event.key.toLowerCase());
    });
    takeDroppedFiles(this);
    this.#route();
    // It may have been reloaded while away from its seat.
    const own = ownSeat();
    if (own && this.#view instanceof Lobby) this.lookout.watch(own);
  }

  /** @param {string} title */
  setTitle(title) {
    this.#title = title;
    document.title = this.lookout.isCalling ? `Your opponent is waiting · ${title}` : title;
  }

  /**
   * @param {string} hash
   * @param {{replace?: boolean}} [how]
   */
  go(hash, { replace = false } = {}) {
    if (replace || hash === location.hash) history.replaceState(null, '', hash);
    else history.pushState(null, '', hash);
    this.#route();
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
    if (!isFirst) view.element.querySelector('h2')?.focus();
  }

  /** @returns {void} */
  #route() {
    this.#tv?.close();
    const [, kind, rest = ''] = location.hash.split('/');
    // Chat programs leave punctuation on the end of a link.
    const id = rest.replace(/[^0-9a-z].*/i, '').slice(0, LONGEST_ID);
    const own = ownSeat();
    const code = id.toUpperCase();
    if (['join', 'other', 'match'].includes(kind) && !id) return this.show(brokenLink(this));
    const used = [own, ...savedSeats()].find(
      (seat) =>
        seat?.match && (seat.invite === code || (kind === 'join' && seat.ownInvite === code)),
    );
    if ((kind === 'join' || kind === 'other') && !used) return this.show(invitation(this, id));
    if (used && (kind === 'join' || kind === 'other')) {
      keepSeat(used);
      return this.go(`#/match/${used.match}`, { replace: true });
    }
    if ((kind === 'new' && own) || (kind === 'match' && own?.match === id.toLowerCase())) {
      return this.show(new MatchView(this, { seat: own }));
    }
    if (kind === 'match') return void this.#resumeOrWatch(id.toLowerCase());
    if (kind === 'watch' && !id) {
      this.#tv = new Tv(this.link, (match) =>
        this.show(new MatchView(this, { match, tv: this.#tv })),
      );
      return;
    }
    this.show(kind === 'watch' ? new MatchView(this, { match: id }) : new Lobby(this));
  }

  /** @param {string} match */
  async #resumeOrWatch(match) {
    const hash = location.hash;
    const seats = savedSeats().filter((seat) => seat.match === match);
    const held = seats.length > 0 ? await heldElsewhere() : new Set();
    if (location.hash !== hash) return;
    const seat = seats.find(({ token }) => !held.has(token));
    if (seat) keepSeat(seat);
    this.show(new MatchView(this, { seat, match }));
  }
}

new App().start();
