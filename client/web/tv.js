// TV: one live game of two after another. It starts on the most watched of the newest. When that
// game goes quiet, it watches a few others unseen, and changes to the first in which someone moves.
import { Channel } from './channel.js';
import { button, element, titledWindow } from './dom.js';
import { Finder } from './finder.js';
import { MatchView } from './match.js';
import { startExhibition } from './opponents.js';
import { latestStep } from './protocol.js';
import { qrCodeOf } from './qr.js';

/** @import { App, View } from './main.js' */
/** @import { MatchSummary, State } from './protocol.js' */

const CANDIDATES = 50;
const MOST_SCOUTED = 8;
const SCOUTING_MS = 10_000; // For each batch of candidates.
const PAUSE_MS = 2000; // Before a game has shown any life, or while there is no game.
const PAUSE_AFTER_THE_END_MS = 4000;
const PATIENCE_MS = 15_000; // After a move.
const EXHIBITION = { game: 'ultimate', player: 'hard', against: 'hard' };

/** @param {MatchSummary} match A clock keeps a game moving, so it breaks ties. */
const appealOf = ({ spectators, clock }) => spectators + (clock ? 0.5 : 0);

/**
 * @param {App} app
 * @returns {View}
 */
function interval(app) {
  const { pageUrl } = app.link;
  const notice = titledWindow(
    'TV',
    'interval',
    element('p', { class: 'status' }, 'No game is on just now.'),
    element('p', {}, 'The next one will show here. To play it yourself, go to'),
    element('p', {}, element('b', {}, pageUrl)),
    qrCodeOf(pageUrl),
    element(
      'div',
      { class: 'buttons' },
      button('Let the LC-2 Play', () => startExhibition(app.link, EXHIBITION)),
      button('Lobby', () => app.go('#/')),
    ),
  );
  return { element: element('div', { class: 'tv' }, notice) };
}

export class Tv {
  /** @type {{match: string, view: MatchView, step?: number, isOver?: boolean} | undefined} */
  #showing;
  #isInInterval = false;
  /** @type {Set<string>} */
  #refused = new Set();
  /** @type {Channel[]} */
  #scouts = [];
  #scoutedSoFar = 0;
  #timer = 0;
  #app;
  #finder;

  /** @param {App} app */
  constructor(app) {
    this.#app = app;
    this.#finder = new Finder(
      app.link,
      () => this.#lookAroundIn(this.#showing ? PAUSE_AFTER_THE_END_MS : 0),
      (matches) => this.#choose(matches),
    );
    const tuning = element('p', { class: 'status' }, 'Looking for a game…');
    app.show({ element: element('div', { class: 'tv' }, titledWindow('TV', 'interval', tuning)) });
  }

  close() {
    clearTimeout(this.#timer);
    this.#recallScouts();
    this.#finder.close();
  }

  /** @param {State} state Of the match on show. */
  notice(state) {
    const showing = this.#showing;
    const step = latestStep(state);
    if (!showing || showing.isOver) return;
    const hasMoved = showing.step !== undefined && showing.step !== step;
    showing.step = step;
    showing.isOver = state.outcome !== undefined;
    if (!hasMoved && !showing.isOver) return;
    this.#recallScouts();
    this.#finder.cancel();
    this.#lookAroundIn(showing.isOver ? PAUSE_AFTER_THE_END_MS : PATIENCE_MS);
  }

  /** The server will not let the match on show be watched. */
  skip() {
    if (!this.#showing) return;
    this.#refused.add(this.#showing.match);
    this.#showing = undefined;
    this.#lookAroundIn(0);
  }

  /** @param {number} ms */
  #lookAroundIn(ms) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#lookAroundIn(SCOUTING_MS);
      this.#finder.find({ page_size: CANDIDATES });
    }, ms);
  }

  /** @param {MatchSummary[]} live */
  #choose(live) {
    this.#recallScouts();
    const showing = this.#showing;
    if (showing?.view.isBeingStudied) return;
    const candidates = live
      .filter(({ players }) => players === 2)
      .sort((a, b) => appealOf(b) - appealOf(a))
      .map(({ match }) => match)
      .filter((match) => match !== showing?.match && !this.#refused.has(match));
    if (showing && !showing.isOver) this.#scout(candidates);
    else if (candidates.length > 0) this.#tuneTo(candidates[0], PAUSE_MS);
    else this.#showInterval();
  }

  /**
   * @param {string} match
   * @param {number} patienceMs
   */
  #tuneTo(match, patienceMs) {
    this.#recallScouts();
    this.#scoutedSoFar = 0;
    this.#isInInterval = false;
    this.#showing = { match, view: new MatchView(this.#app, { match, tv: this }) };
    this.#app.show(this.#showing.view);
    this.#lookAroundIn(patienceMs);
  }

  #showInterval() {
    if (!this.#isInInterval) this.#app.show(interval(this.#app));
    this.#isInInterval = true;
    this.#showing = undefined;
    this.#lookAroundIn(this.#refused.size > 0 ? SCOUTING_MS : PAUSE_MS);
    this.#refused.clear();
  }

  /** @param {string[]} candidates */
  #scout(candidates) {
    if (this.#scoutedSoFar >= candidates.length) this.#scoutedSoFar = 0;
    const batch = candidates.slice(this.#scoutedSoFar, (this.#scoutedSoFar += MOST_SCOUTED));
    this.#scouts = batch.map((match) => {
      /** @type {number | undefined} */
      let firstStep;
      return new Channel(this.#app.link, { watch: { match } }, '', {
        onState: (state) => {
          firstStep ??= latestStep(state);
          if (latestStep(state) !== firstStep && !this.#showing?.view.isBeingStudied)
            this.#tuneTo(match, PATIENCE_MS);
        },
        onRefused: () => {}, // Then it never reports a move, and so is never chosen.
      });
    });
  }

  #recallScouts() {
    for (const scout of this.#scouts.splice(0)) scout.close();
  }
}
