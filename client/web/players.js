// Who is playing: names, the turn, clocks, the running score and absences.
import { announce, element, setText } from './dom.js';
import { letterOf } from './protocol.js';
import { orAnonymous } from './words.js';

/** @import { Opened, Player, State } from './protocol.js' */

const REDRAW_MS = 100;

/** @param {number} ms */
function formatClock(ms) {
  if (ms < 10_000) return `0:0${(Math.floor(ms / 100) / 10).toFixed(1)}`;
  const seconds = Math.floor(ms / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
}

/**
 * @param {Player} player
 * @param {State} state
 * @param {number} ageMs
 */
function noteOn(player, state, ageMs) {
  if (player.wants_rematch) return 'wants a rematch';
  if (player.away && player.forfeit_in_ms > 0) {
    return `away, forfeits in ${Math.ceil(Math.max(player.forfeit_in_ms - ageMs, 0) / 1000)} s`;
  }
  if (player.away) return state.outcome ? '' : 'away';
  const played = state.players.reduce((sum, each) => sum + each.wins, state.draws);
  return played > (state.outcome ? 1 : 0) ? `${player.wins} won` : '';
}

export class Players {
  element = element('ul', { class: 'players', 'aria-label': 'Players' });
  #timer = 0;
  /** @type {Map<string, string>} */
  #news = new Map();

  /**
   * @param {Opened} opened
   * @param {State} state
   */
  show(opened, state) {
    for (const player of state.players.filter(({ seat }) => seat !== opened.seat)) {
      const news =
        (player.wants_rematch && 'wants a rematch') || (player.away ? 'has gone' : 'is here');
      const before = this.#news.get(player.seat);
      if (before && before !== news) announce(`${letterOf(player.seat)} ${news}.`);
      this.#news.set(player.seat, news);
    }
    const shownAt = performance.now();
    const rows = state.players.map((player) => ({
      player,
      note: element('small'),
      clock: element('span', { class: 'clock', role: 'timer' }),
    }));
    this.element.replaceChildren(
      ...rows.map(({ player, note, clock }) =>
        element(
          'li',
          { 'aria-current': String(state.turn === player.seat) },
          element('b', {}, letterOf(player.seat)),
          element(
            'span',
            { class: 'name' },
            element('bdi', {}, orAnonymous(player.name)),
            player.seat === opened.seat && ' (you)',
            note,
          ),
          opened.clock && clock,
        ),
      ),
    );
    const redraw = () => {
      const ageMs = performance.now() - shownAt;
      for (const { player, note, clock } of rows) {
        const isRunning = state.clock_running && state.turn === player.seat;
        setText(clock, formatClock(Math.max(player.clock_ms - (isRunning ? ageMs : 0), 0)));
        setText(note, noteOn(player, state, ageMs));
      }
    };
    this.stop();
    redraw();
    if (state.clock_running || state.players.some((player) => player.forfeit_in_ms > 0)) {
      this.#timer = setInterval(redraw, REDRAW_MS);
    }
  }

  stop() {
    clearInterval(this.#timer);
  }
}
