// The first view: starting a match, or finding one to watch.
import { button, element, setText, titledWindow } from './dom.js';
import { letterOf } from './protocol.js';
import { keepSeat, retireSeat, savedName, savedSeats, saveName } from './seats.js';
import { orAnonymous, shortResult } from './words.js';

/** @import { App } from './main.js' */
/** @import { GameSummary, MatchSummary } from './protocol.js' */

const REFRESH_MS = 3000;
const MATCHES_SHOWN = 10;
const CLOCKS = [
  ['No clock', 0, 0],
  ['15 s + 1', 15, 1],
  ['1 min + 2', 60, 2],
  ['5 min', 300, 0],
];

export function nameField() {
  const field = element('input', {
    maxlength: 32,
    placeholder: 'anonymous',
    autocomplete: 'nickname',
  });
  field.value = savedName();
  field.addEventListener('input', () => saveName(field.value));
  return element('label', { class: 'field' }, 'Your name', field);
}

/** @param {MatchSummary} match */
function matchRow({ match, game, phase, x_name: x, o_name: o, spectators, outcome }) {
  const names = x && o ? [x, o] : [x || o];
  const status = outcome ? shortResult(outcome) : phase.slice('PHASE_'.length).toLowerCase();
  const details = [game, status, spectators > 0 && `${spectators} watching`].filter(Boolean);
  return element(
    'li',
    {},
    element(
      'a',
      { href: `#/match/${match}` },
      element(
        'span',
        {},
        ...names.flatMap((name, at) => [at > 0 && ' v ', element('bdi', {}, orAnonymous(name))]),
      ),
      element('small', {}, details.join(' · ')),
    ),
  );
}

/** A window that lists live or finished matches, and keeps itself fresh. */
class MatchList {
  #list = element('ul', { class: 'matches' });
  #shown = '';

  /**
   * @param {App} app
   * @param {string} title
   * @param {boolean} finished
   */
  constructor({ link }, title, finished) {
    this.element = titledWindow(title, 'list', this.#list);
    const ask = () => link.send(channel, { list: { finished, page_size: MATCHES_SHOWN } });
    const channel = link.add({
      onConnected: ask,
      onFrame: (frame) => frame.match_list && this.#show(frame.match_list.matches),
    });
    const timer = setInterval(() => document.hidden || ask(), REFRESH_MS);
    this.close = () => {
      clearInterval(timer);
      link.remove(channel);
    };
  }

  /** @param {MatchSummary[]} matches */
  #show(matches) {
    if (this.#shown === JSON.stringify(matches)) return;
    this.#shown = JSON.stringify(matches);
    for (const seat of savedSeats()) {
      if (!matches.some(({ match, outcome }) => outcome && match === seat.match)) continue;
      retireSeat(seat.token);
      document.getElementById(`seat-${seat.token}`)?.remove();
    }
    const focused = this.#list.querySelector('a:focus')?.getAttribute('href');
    this.#list.replaceChildren(...matches.map(matchRow));
    if (matches.length === 0)
      this.#list.append(element('li', { class: 'empty' }, 'None just now.'));
    [...this.#list.querySelectorAll('a')].find((each) => each.hash === focused)?.focus();
  }
}

export class Lobby {
  #game = element('select');
  #description = element('small', { class: 'description' });
  #clock = element('select', {}, ...CLOCKS.map(([label]) => element('option', {}, String(label))));
  #private = element('input', { type: 'checkbox' });
  /** @type {GameSummary[]} */
  #games = [];
  #app;
  #lists;
  #channel;

  /** @param {App} app */
  constructor(app) {
    this.#app = app;
    this.#lists = [
      new MatchList(app, 'Live Matches', false),
      new MatchList(app, 'Recent Matches', true),
    ];
    const start = titledWindow(
      'Tic-Tac-Toe',
      'start',
      element(
        'div',
        { class: 'blurb' },
        element('img', { src: 'computer.svg', alt: '' }),
        element(
          'p',
          {},
          'Every match runs on its own LC\u20112, a 16-bit computer that you can watch think.',
        ),
      ),
      nameField(),
      element('label', { class: 'field' }, 'Game', this.#game),
      this.#description,
      element('label', { class: 'field' }, 'Clock', this.#clock),
      element('label', { class: 'check' }, this.#private, 'Keep invited and solo matches private'),
      element(
        'div',
        { class: 'buttons' },
        button('Play Now', () => this.#start('play'), { class: 'push default' }),
        button('Invite a Friend', () => this.#start('host')),
        button('Play the LC-2', () => this.#start('host', 'solo')),
      ),
    );
    const lists = [this.#ownMatches(), ...this.#lists.map((list) => list.element)];
    this.element = element(
      'div',
      { class: 'lobby' },
      start,
      element('div', { class: 'stack' }, ...lists),
    );

    this.#game.addEventListener('change', () => this.#describeGame());
    this.#channel = app.link.add({
      onConnected: () => {
        this.#games = [];
        app.link.send(this.#channel, { list_games: {} });
      },
      onFrame: ({ game_list: page }) => page && this.#takeGames(page.games, page.next_page_token),
    });
  }

  close() {
    for (const list of this.#lists) list.close();
    this.#app.link.remove(this.#channel);
  }

  #ownMatches() {
    const rows = savedSeats().map((seat) => {
      const label = `Go on as ${letterOf(seat.seat ?? 'SEAT_X')}`;
      const href = `#/match/${seat.match}`;
      const link = element(
        'a',
        { href },
        element('span', {}, label),
        element('small', {}, seat.game),
      );
      link.addEventListener('click', () => keepSeat(seat));
      return element('li', { id: `seat-${seat.token}` }, link);
    });
    const list = element('ul', { class: 'matches' }, ...rows.slice(0, MATCHES_SHOWN));
    return rows.length > 0 && titledWindow('Your Seats', 'list', list);
  }

  /**
   * @param {GameSummary[]} games
   * @param {string} pageToken
   */
  #takeGames(games, pageToken) {
    this.#games.push(...games);
    if (pageToken) this.#app.link.send(this.#channel, { list_games: { page_token: pageToken } });
    const chosen = this.#game.value || 'classic';
    this.#game.replaceChildren(
      ...this.#games.map(({ name }) => new Option(name, name, false, name === chosen)),
    );
    this.#describeGame();
  }

  #describeGame() {
    setText(this.#description, this.#games[this.#game.selectedIndex]?.description ?? '');
  }

  /**
   * @param {'play' | 'host'} kind
   * @param {string} [game]
   */
  #start(kind, game = this.#game.value) {
    const [, seconds, increment] = CLOCKS[this.#clock.selectedIndex];
    const clock = { initial_ms: 1000 * Number(seconds), increment_ms: 1000 * Number(increment) };
    const privacy = kind === 'host' ? { unlisted: this.#private.checked } : {};
    this.#app.takeSeat(kind, { game, clock, ...privacy });
  }
}
