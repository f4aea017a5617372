// Who is playing: names, the turn, clocks, the running score and absences.
import { announce, element, setText } from './dom.js';
import { letterOf, playerAt } from './protocol.js';
import { viewOfMatch } from './view.js';

/** @import { Opened, State } from './protocol.js' */

const REDRAW_MS = 100;

export class Players {
  element = element('ul', { class: 'players', 'aria-label': 'Players' });
  #timer = 0;
  /** @type {Map<string, string>} */
  #news = new Map();

  /**
   * @param {Opened} opened
   * @param {State} state
   * @param {() => number} ageMs Of the state.
   */
  show(opened, state, ageMs) {
    for (const player of state.players.filter(({ seat }) => seat !== opened.seat)) {
      const news =
        (player.wants_rematch && 'wants a rematch') ||
        (player.reconnecting && 'is reconnecting') ||
        (player.away ? 'has gone' : 'is here');
      const before = this.#news.get(player.seat);
      if (before && before !== news) announce(`${letterOf(player.seat)} ${news}.`);
      this.#news.set(player.seat, news);
    }
    const rows = viewOfMatch(opened, state).players.map((player) => ({
      player,
      tag: playerAt(state, player.seat)?.tag,
      note: element('small'),
      clock: element('span', { class: 'clock', role: 'timer' }),
    }));
    this.element.replaceChildren(
      ...rows.map(({ player, tag, note, clock }) =>
        element(
          'li',
          { 'aria-current': String(player.hasTurn) },
          element('b', {}, letterOf(player.seat)),
          element(
            'span',
            { class: 'name' },
            element('bdi', {}, player.name),
            player.isYou && ' (you)',
            tag && element('span', { class: 'tag' }, ` #${tag}`),
            note,
          ),
          opened.clock && clock,
        ),
      ),
    );
    const redraw = () => {
      const { players } = viewOfMatch(opened, state, ageMs());
      players.forEach(({ clock, score, note }, at) => {
        setText(rows[at].clock, clock);
        setText(rows[at].note, [score, note].filter(Boolean).join(', '));
      });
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
