// Chooses the view from the address. Routes follow the '#', so an invite reaches no log or preview.
//
//   #/              the lobby
//   #/join/INVITE   an invitation
//   #/match/ID      this browser's seat there if it has one, else watching
//   #/watch[/ID]    watching, whatever seats it has
//   #/new           a seat that has been asked for and not yet given
import { showAbout } from './about.js';
import { closeDialog, isDialogOpen } from './dialogs.js';
import { byId, setText } from './dom.js';
import { Link } from './link.js';
import { Lobby } from './lobby.js';
import { MatchView } from './match.js';
import { MenuBar } from './menus.js';
import { invitation } from './notices.js';
import { newSeat, ownSeat, savedSeats } from './seats.js';
import { asSentence } from './view.js';

/** @typedef {{element: HTMLElement, close?: () => void, onKey?: (key: string) => void}} View */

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
  /** @type {View | undefined} */
  #view;
  #title = document.title;

  start() {
    addEventListener('hashchange', () => this.#route());
    addEventListener('keydown', (event) => {
      const isShortcut = event.ctrlKey || event.metaKey || event.altKey || event.key.length !== 1;
      if (isShortcut || isDialogOpen() || event.target instanceof HTMLInputElement) return;
      this.#view?.onKey?.(event.key);
    });
    this.#route();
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
    closeDialog();
    this.menus.set([]);
    document.title = this.#title;
    byId('desk').replaceChildren(view.element);
    if (!isFirst) view.element.querySelector('h2')?.focus();
  }

  /** @returns {void} */
  #route() {
    const [, kind, rest = ''] = location.hash.split('/');
    // Chat programs leave punctuation on the end of a link.
    const id = rest.replace(/[^0-9a-z].*/i, '').slice(0, LONGEST_ID);
    const own = ownSeat();
    if (kind === 'join') {
      const joined = [own, ...savedSeats()].find(
        (seat) => seat?.match && seat.invite === id.toUpperCase(),
      );
      if (!joined) return this.show(invitation(this, id));
      return this.go(`#/match/${joined.match}`, { replace: true });
    }
    if ((kind === 'new' && own) || (kind === 'match' && own?.match === id.toLowerCase())) {
      return this.show(new MatchView(this, { seat: own }));
    }
    if (kind === 'match' || kind === 'watch') {
      return this.show(new MatchView(this, { match: id, mayResume: kind === 'match' }));
    }
    this.show(new Lobby(this));
  }
}

new App().start();
