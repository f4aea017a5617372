// Watches the matches of all the seats that this browser holds and that are not on show, to learn
// when one needs its player, or has ended without them. Every tab does so. It only watches, so that
// an opponent is never told that an absent player is present.
import { Channel } from './channel.js';
import { playerAt } from './protocol.js';
import { isSpent, newsOfSeat } from './seating.js';
import { forgetSeat, onSeatsChanged, savedSeats, updateSeat } from './seats.js';
import { heldElsewhere, heldHere, isOnShowElsewhere, onTabsChanged } from './tabs.js';

/** @import { Link } from './link.js' */
/** @import { State } from './protocol.js' */
/** @import { SavedSeat } from './seats.js' */

const MOST_WATCHED = 20;
const FRESH_SITTING_MS = 3600 * 1000;

/** @param {SavedSeat} seat */
const keyOf = ({ token, match }) => `${match} ${token}`;

/**
 * A hidden tab keeps its seat from being away, so a seat also needs its player when it has the turn.
 * @param {SavedSeat} seat
 * @param {State | null | undefined} state
 */
function needsPlayer({ seat = 'SEAT_X' }, state) {
  if (state?.phase !== 'PHASE_PLAYING' || state.players.length < 2) return false;
  return state.turn === seat || playerAt(state, seat)?.away === true;
}

export class Lookout {
  /** @type {Map<string, Channel>} By `keyOf` their seats. */
  #channels = new Map();
  /** @type {Set<string>} The keys of seats that there is no use in watching again. */
  #settled = new Set();
  #isReviewDue = false;
  #link;
  #onReview;

  /**
   * @param {Link} link
   * @param {(calling: SavedSeat[]) => void} onReview Gets the seats that need their player.
   */
  constructor(link, onReview) {
    this.#link = link;
    this.#onReview = onReview;
  }

  async start() {
    if (savedSeats().length > 0) await heldElsewhere();
    onSeatsChanged(() => this.#reviewSoon());
    onTabsChanged(() => this.#reviewSoon());
    this.#review();
  }

  // Leaving one view for another makes several changes, and only the sum of them counts.
  #reviewSoon() {
    if (!this.#isReviewDue) queueMicrotask(() => this.#review());
    this.#isReviewDue = true;
  }

  #review() {
    this.#isReviewDue = false;
    const seats = savedSeats();
    const matchHere = seats.find(({ token }) => token === heldHere())?.match;
    const wanted = seats
      .filter((seat) => seat.match !== matchHere && this.#isWorthWatching(seat))
      .slice(0, MOST_WATCHED);
    for (const [key, channel] of this.#channels) {
      if (wanted.some((seat) => keyOf(seat) === key)) continue;
      channel.close();
      this.#channels.delete(key);
    }
    for (const seat of wanted) {
      if (!this.#channels.has(keyOf(seat))) this.#channels.set(keyOf(seat), this.#watch(seat));
    }
    this.#onReview(
      wanted.filter((seat) => needsPlayer(seat, this.#channels.get(keyOf(seat))?.state)),
    );
  }

  /** @param {SavedSeat} seat */
  #isWorthWatching(seat) {
    if (this.#settled.has(keyOf(seat)) || isOnShowElsewhere(seat.token)) return false;
    if (seat.ending) return seat.hasOfferedRematch;
    // Nobody comes to a game of one seat, but an old sitting may have been ended for being idle.
    return !seat.isAlone || Date.now() - seat.savedAt > FRESH_SITTING_MS;
  }

  /** @param {SavedSeat} seat */
  #watch(seat) {
    return new Channel(this.#link, { watch: { match: seat.match } }, '', {
      onState: (state) => {
        const news = newsOfSeat(seat, state);
        if (news.isAlone) this.#settled.add(keyOf(seat));
        if (isSpent({ ...seat, ...news })) forgetSeat(seat);
        else updateSeat(seat, news);
        this.#reviewSoon();
      },
      onRefused: ({ code, retry }) => {
        if (retry) return;
        this.#settled.add(keyOf(seat));
        if (code === 'ERROR_CODE_UNKNOWN_MATCH') forgetSeat(seat);
        this.#reviewSoon();
      },
    });
  }
}
