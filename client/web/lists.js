// The lobby's lists of matches. They keep themselves fresh, but never move under the pointer or the
// keyboard's focus.
import { button, element, setText, titledWindow } from './dom.js';
import { retireSeat, savedSeats } from './seats.js';
import { orAnonymous, shortResult } from './words.js';

/** @import { App } from './main.js' */
/** @import { Clock, GameSummary, MatchSummary } from './protocol.js' */

const REFRESH_MS = 3000;
const PAGE_SIZE = 10;

/** @param {Clock} clock */
const describeClock = ({ initial_ms: initial, increment_ms: more }) =>
  `${initial / 1000} s${more > 0 ? ` + ${more / 1000}` : ''}`;

/** @param {MatchSummary} match */
function detailsOf({ game, phase, spectators, outcome, clock }) {
  const status = outcome ? shortResult(outcome) : phase.slice('PHASE_'.length).toLowerCase();
  return [game, clock && describeClock(clock), status, spectators > 0 && `${spectators} watching`]
    .filter(Boolean)
    .join(' · ');
}

export class MatchList {
  #list = element('ul', { class: 'matches' });
  #empty = element('li', { class: 'empty' }, 'None just now.');
  #newer = button('Newer', () => this.#turnTo(this.#tokens.slice(0, -1)), { hidden: '' });
  #older = button('Older', () => this.#turnTo([...this.#tokens, this.#nextToken]), { hidden: '' });
  /** @type {Map<string, HTMLElement>} By match. */
  #rows = new Map();
  /** @type {string[]} Those of the pages that led to this one. */
  #tokens = [];
  #nextToken = '';
  #request = 0;
  #games;

  /**
   * @param {App} app
   * @param {string} title
   * @param {boolean} finished
   * @param {() => GameSummary[]} games
   */
  constructor({ link }, title, finished, games) {
    this.#games = games;
    this.element = titledWindow(
      title,
      'list',
      this.#list,
      element('div', { class: 'buttons pages' }, this.#newer, this.#older),
    );
    this.refresh = () =>
      link.send(
        channel,
        {
          list: {
            finished,
            page_size: PAGE_SIZE,
            page_token: this.#tokens[this.#tokens.length - 1],
          },
        },
        ++this.#request,
      );
    const channel = link.add({
      onConnected: this.refresh,
      onFrame: ({ match_list: page, request = this.#request }) => {
        if (page && request === this.#request) this.#show(page.matches, page.next_page_token);
      },
    });
    const timer = setInterval(() => document.hidden || this.refresh(), REFRESH_MS);
    this.close = () => {
      clearInterval(timer);
      link.remove(channel);
    };
  }

  /** @param {string[]} tokens */
  #turnTo(tokens) {
    this.#tokens = tokens;
    this.#rows.clear();
    this.element.querySelector('h2')?.focus();
    this.refresh();
  }

  /**
   * @param {MatchSummary[]} matches
   * @param {string} nextToken
   */
  #show(matches, nextToken) {
    for (const seat of savedSeats()) {
      if (!matches.some(({ match, outcome }) => outcome && match === seat.match)) continue;
      retireSeat(seat.token);
      document.getElementById(`seat-${seat.token}`)?.remove();
    }
    const isPointedAt = matchMedia('(hover: hover)').matches && this.#list.matches(':hover');
    const isInUse =
      this.#rows.size > 0 && (isPointedAt || this.#list.contains(document.activeElement));
    const rows = new Map(matches.map((match) => [match.match, this.#rowFor(match)]));
    if (isInUse) return;
    this.#rows = rows;
    const wanted = rows.size > 0 ? [...rows.values()] : [this.#empty];
    const shown = this.#list.children;
    if (wanted.length !== shown.length || wanted.some((row, at) => row !== shown[at]))
      this.#list.replaceChildren(...wanted);
    this.#nextToken = nextToken;
    this.#older.hidden = nextToken === '';
    this.#newer.hidden = this.#tokens.length === 0;
  }

  /**
   * The row that it has already, brought up to date, or else a new one.
   * @param {MatchSummary} match
   */
  #rowFor(match) {
    const row =
      this.#rows.get(match.match) ??
      element(
        'li',
        {},
        element(
          'a',
          { href: `#/match/${match.match}` },
          element('span', {}, element('bdi'), element('span'), element('bdi')),
          element('small'),
        ),
      );
    const { x_name: x, o_name: o, phase, outcome, game } = match;
    const isAlone = this.#games().some(({ name, seats }) => name === game && seats === 1);
    const hasTwo =
      Boolean(x && o) ||
      (!isAlone && (outcome ? outcome.result !== 'RESULT_NONE' : phase === 'PHASE_PLAYING'));
    const texts = hasTwo ? [orAnonymous(x), ' v ', orAnonymous(o)] : [orAnonymous(x || o), '', ''];
    row
      .querySelectorAll('span > *, small')
      .forEach((part, at) => setText(part, texts[at] ?? detailsOf(match)));
    return row;
  }
}
