// The lobby's lists of matches. They keep themselves fresh, but never move under the pointer or the
// keyboard's focus.
import { noteInAddress, readAddress } from './address.js';
import { button, element, setText, titledWindow } from './dom.js';
import { Finder } from './finder.js';
import { asSentence } from './view.js';
import { describeClock, labelled, shortResult } from './words.js';

/** @import { App } from './main.js' */
/** @import { MatchSummary } from './protocol.js' */

const REFRESH_MS = 3000;
const PAGE_SIZE = 10;
const MOST_PAGES = 100;

/** @param {MatchSummary} match */
const hasFreeSeat = (match) => Boolean(match.can_be_joined || match.invite);

/** @param {MatchSummary} match */
function detailsOf(match) {
  const { game, phase, spectators, outcome, clock } = match;
  const state = hasFreeSeat(match) ? 'play now' : phase.slice('PHASE_'.length).toLowerCase();
  const status = outcome ? shortResult(outcome) : state;
  return [game, clock && describeClock(clock), status, spectators > 0 && `${spectators} watching`]
    .filter(Boolean)
    .join(' · ');
}

export class MatchList {
  #list = element('ul', { class: 'matches' });
  #empty = element('li', { class: 'empty' });
  #back = button('Back', () => this.#tokens.length > 0 && this.#turnTo(this.#tokens.slice(0, -1)));
  #more = button('More', () => this.#nextToken && this.#turnTo([...this.#tokens, this.#nextToken]));
  #pageNumber = element('small', { role: 'status' });
  // Above the rows, so that the buttons stay where they are however long a page is.
  #pager = element('div', { class: 'pages', hidden: '' }, this.#back, this.#pageNumber, this.#more);
  /** @type {Map<string, HTMLElement>} By match. */
  #rows = new Map();
  /** @type {string[]} Those of the pages that led to this one. */
  #tokens;
  #nextToken = '';
  #filter;
  #app;
  #kind;
  #finder;
  #timer = setInterval(() => document.hidden || this.#finder.isBusy || this.#refresh(), REFRESH_MS);

  /**
   * @param {App} app
   * @param {string} title
   * @param {'waiting' | 'live' | 'finished'} kind It also names the list's page in the address.
   * @param {{search: string, game: string}} [filter]
   */
  constructor(app, title, kind, filter = { search: '', game: '' }) {
    this.#app = app;
    this.#kind = kind;
    this.#filter = filter;
    this.#tokens = readAddress().details.get(kind)?.split(' ').slice(0, MOST_PAGES) ?? [];
    this.element = titledWindow(title, 'list', this.#pager, this.#list);
    this.element.hidden = kind === 'waiting';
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
    this.#turnTo([]);
    this.#list.style.minHeight = '';
  }

  #refresh() {
    this.#finder.find({
      ...this.#filter,
      waiting: this.#kind === 'waiting',
      finished: this.#kind === 'finished',
      page_size: PAGE_SIZE,
      page_token: this.#tokens.at(-1),
    });
  }

  /** @param {string[]} tokens */
  #turnTo(tokens) {
    this.#tokens = tokens;
    this.#nextToken = '';
    this.#rows.clear();
    // A shorter list would shorten the document, and scroll the buttons away from the finger.
    this.#list.style.minHeight = `${this.#list.offsetHeight}px`;
    noteInAddress({ [this.#kind]: tokens.join(' ') });
    this.#refresh();
  }

  /**
   * @param {MatchSummary[]} matches
   * @param {string} nextToken
   * @param {string} trouble
   */
  #show(matches, nextToken, trouble) {
    const isPointedAt = matchMedia('(hover: hover)').matches && this.#list.matches(':hover');
    const isInUse =
      this.#rows.size > 0 && (isPointedAt || this.#list.contains(document.activeElement));
    const rows = new Map(matches.map((match) => [match.match, this.#rowFor(match)]));
    if (isInUse) return;
    if (rows.size === 0 && this.#tokens.length > 0) return this.#turnTo(this.#tokens.slice(0, -1));
    this.#rows = rows;
    const none = this.#filter.search || this.#filter.game ? 'None found.' : 'None just now.';
    setText(this.#empty, trouble ? asSentence(trouble) : none);
    this.element.hidden = this.#kind === 'waiting' && rows.size === 0;
    const wanted = rows.size > 0 ? [...rows.values()] : [this.#empty];
    const shown = this.#list.children;
    if (wanted.length !== shown.length || wanted.some((row, at) => row !== shown[at]))
      this.#list.replaceChildren(...wanted);
    this.#showPager(nextToken);
  }

  /** @param {string} nextToken */
  #showPager(nextToken) {
    const page = this.#tokens.length + 1;
    this.#nextToken = page < MOST_PAGES ? nextToken : '';
    this.#pager.hidden = page === 1 && nextToken === '';
    if (this.#pager.hidden) this.#list.style.minHeight = '';
    setText(this.#pageNumber, `Page ${page}`);
    this.#more.setAttribute('aria-disabled', String(this.#nextToken === ''));
    this.#back.setAttribute('aria-disabled', String(page === 1));
  }

  /**
   * The row that it has already, brought up to date, or else a new one.
   * @param {MatchSummary} match
   */
  #rowFor(match) {
    const row = this.#rows.get(match.match) ?? this.#newRow(match);
    const { x_name: x, o_name: o, x_bot: isXBot, o_bot: isOBot, players } = match;
    const hasTwo = players ? players === 2 : Boolean(x && o);
    row.toggleAttribute('data-open', hasFreeSeat(match));
    const texts = hasTwo
      ? [labelled(x, isXBot), ' v ', labelled(o, isOBot)]
      : [labelled(x || o, isXBot || isOBot), '', ''];
    row
      .querySelectorAll('span > *, small')
      .forEach((part, at) => setText(part, texts[at] ?? detailsOf(match)));
    return row;
  }

  /** @param {MatchSummary} match */
  #newRow({ match, game, clock, invite }) {
    const names = element('span', {}, element('bdi'), element('span'), element('bdi'));
    const link = element('a', { href: `#/match/${match}` }, names, element('small'));
    const row = element('li', {}, link);
    link.addEventListener('click', (event) => {
      if (!row.hasAttribute('data-open') || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      if (invite) this.#app.takeSeat('join', { invite });
      else this.#app.takeSeat('play', { game, clock });
    });
    return row;
  }
}
