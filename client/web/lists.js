// The lobby's lists of matches. They keep themselves fresh, but never move under the pointer or the
// keyboard's focus.
import { button, element, setText, titledWindow } from './dom.js';
import { Finder } from './finder.js';
import { retireSeat, savedSeats } from './seats.js';
import { asSentence } from './view.js';
import { orAnonymous, shortResult } from './words.js';

/** @import { App } from './main.js' */
/** @import { Clock, MatchSummary } from './protocol.js' */

const REFRESH_MS = 3000;
const PAGE_SIZE = 10;

/** @param {Clock} clock */
const describeClock = ({ initial_ms: initial, increment_ms: more }) =>
  `${initial / 1000} s${more > 0 ? ` + ${more / 1000}` : ''}`;

/** @param {MatchSummary} match */
function detailsOf({ game, phase, spectators, outcome, clock, can_be_joined: isOpen }) {
  const state = isOpen ? 'play now' : phase.slice('PHASE_'.length).toLowerCase();
  const status = outcome ? shortResult(outcome) : state;
  return [game, clock && describeClock(clock), status, spectators > 0 && `${spectators} watching`]
    .filter(Boolean)
    .join(' · ');
}

export class MatchList {
  #list = element('ul', { class: 'matches' });
  #empty = element('li', { class: 'empty' });
  #back = button('Back', () => this.#turnTo(this.#tokens.slice(0, -1)), { hidden: '' });
  #more = button('More', () => this.#turnTo([...this.#tokens, this.#nextToken]), { hidden: '' });
  /** @type {Map<string, HTMLElement>} By match. */
  #rows = new Map();
  /** @type {string[]} Those of the pages that led to this one. */
  #tokens = [];
  #nextToken = '';
  #filter = { search: '', game: '' };
  #app;
  #kind;
  #finder;
  #timer = setInterval(() => document.hidden || this.#finder.isBusy || this.#refresh(), REFRESH_MS);

  /**
   * @param {App} app
   * @param {string} title
   * @param {{finished?: boolean, waiting?: boolean}} kind
   */
  constructor(app, title, kind) {
    this.#app = app;
    this.#kind = kind;
    this.element = titledWindow(
      title,
      'list',
      this.#list,
      element('div', { class: 'buttons pages' }, this.#back, this.#more),
    );
    this.#finder = new Finder(
      app.link,
      () => this.#refresh(),
      (...page) => this.#show(...page),
    );
  }

  close() {
    clearInterval(this.#timer);
    this.#finder.close();
  }

  /** @param {{search: string, game: string}} filter */
  narrow(filter) {
    this.#filter = filter;
    this.#tokens = [];
    this.#rows.clear();
    this.#refresh();
  }

  #refresh() {
    const token = this.#tokens[this.#tokens.length - 1];
    this.#finder.find({ ...this.#kind, ...this.#filter, page_size: PAGE_SIZE, page_token: token });
  }

  /** @param {string[]} tokens */
  #turnTo(tokens) {
    this.#tokens = tokens;
    this.#rows.clear();
    this.element.querySelector('h2')?.focus();
    this.#refresh();
  }

  /**
   * @param {MatchSummary[]} matches
   * @param {string} nextToken
   * @param {string} trouble
   */
  #show(matches, nextToken, trouble) {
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
    const none = this.#filter.search || this.#filter.game ? 'None found.' : 'None just now.';
    setText(this.#empty, trouble ? asSentence(trouble) : none);
    this.element.hidden = Boolean(this.#kind.waiting) && rows.size === 0;
    const wanted = rows.size > 0 ? [...rows.values()] : [this.#empty];
    const shown = this.#list.children;
    if (wanted.length !== shown.length || wanted.some((row, at) => row !== shown[at]))
      this.#list.replaceChildren(...wanted);
    this.#nextToken = nextToken;
    this.#more.hidden = nextToken === '';
    this.#back.hidden = this.#tokens.length === 0;
  }

  /**
   * The row that it has already, brought up to date, or else a new one.
   * @param {MatchSummary} match
   */
  #rowFor(match) {
    const row = this.#rows.get(match.match) ?? this.#newRow(match);
    const { x_name: x, o_name: o, players } = match;
    const hasTwo = players ? players === 2 : Boolean(x && o);
    row.toggleAttribute('data-open', Boolean(match.can_be_joined));
    const texts = hasTwo ? [orAnonymous(x), ' v ', orAnonymous(o)] : [orAnonymous(x || o), '', ''];
    row
      .querySelectorAll('span > *, small')
      .forEach((part, at) => setText(part, texts[at] ?? detailsOf(match)));
    return row;
  }

  /** @param {MatchSummary} match */
  #newRow({ match, game, clock }) {
    const names = element('span', {}, element('bdi'), element('span'), element('bdi'));
    const link = element('a', { href: `#/match/${match}` }, names, element('small'));
    const row = element('li', {}, link);
    link.addEventListener('click', (event) => {
      if (!row.hasAttribute('data-open') || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      this.#app.takeSeat('play', { game, clock });
    });
    return row;
  }
}
