// TV: one live game of two after another. It picks the most watched of the newest, and moves on when
// that ends or its players dawdle.
import { Finder } from './finder.js';

/** @import { Link } from './link.js' */
/** @import { MatchSummary, State } from './protocol.js' */

const CANDIDATES = 50;
const PAUSE_AFTER_THE_END_MS = 4000;
const PATIENCE_MS = 30_000;

/** @param {MatchSummary} match A clock keeps a game moving, so it breaks ties. */
const appealOf = ({ spectators, clock }) => spectators + (clock ? 0.5 : 0);

export class Tv {
  #showing = '';
  #isWorthStaying = false;
  #progress = '';
  #timer = 0;
  #finder;

  /**
   * @param {Link} link
   * @param {(match: string) => void} tuneTo With no match, to the next that starts.
   */
  constructor(link, tuneTo) {
    this.#finder = new Finder(
      link,
      () => this.#isWorthStaying || this.#lookAround(),
      (matches) => {
        const [best] = matches
          .filter(({ match, players }) => players === 2 && match !== this.#showing)
          .sort((a, b) => appealOf(b) - appealOf(a));
        if (!best && this.#isWorthStaying) return this.#lookAroundIn(PATIENCE_MS);
        tuneTo(best?.match ?? '');
      },
    );
  }

  close() {
    clearTimeout(this.#timer);
    this.#finder.close();
  }

  /**
   * @param {string} match
   * @param {State} state
   */
  notice(match, { outcome, players }) {
    const progress = JSON.stringify([match, outcome, players.map(({ next_key: key }) => key)]);
    if (progress === this.#progress) return;
    [this.#showing, this.#progress, this.#isWorthStaying] = [match, progress, !outcome];
    this.#lookAroundIn(outcome ? PAUSE_AFTER_THE_END_MS : PATIENCE_MS);
  }

  /** @param {number} ms */
  #lookAroundIn(ms) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#lookAround(), ms);
  }

  #lookAround() {
    this.#finder.find({ page_size: CANDIDATES });
  }
}
