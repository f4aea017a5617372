// The first view: starting a match, or finding one to watch.
import { button, element, setText, titledWindow } from './dom.js';
import { Filter } from './filter.js';
import { inviteForm, nameField } from './forms.js';
import { MatchList } from './lists.js';
import { SeatList } from './seat_list.js';
import { savedSeats } from './seats.js';
import { uploadWindow } from './upload.js';

/** @import { App } from './main.js' */
/** @import { SavedSeat } from './seats.js' */
/** @import { GameSummary } from './protocol.js' */

const CLOCKS = [
  ['No clock', 0, 0],
  ['15 s + 1', 15, 1],
  ['1 min + 2', 60, 2],
  ['5 min', 300, 0],
];

export class Lobby {
  #game = element('select');
  #description = element('small', { class: 'description' });
  #clock = element('select', {}, ...CLOCKS.map(([label]) => element('option', {}, String(label))));
  #private = element('input', { type: 'checkbox' });
  /** @type {GameSummary[]} */
  #games = [];
  #filter = new Filter((filter) => this.#lists.forEach((list) => list.narrow(filter)));
  #app;
  /** @type {MatchList[]} */
  #lists;
  #waiting;
  #seats;
  #channel;

  /** @param {App} app */
  constructor(app) {
    this.#app = app;
    this.#seats = new SeatList(app);
    this.#waiting = new MatchList(app, 'Waiting for You', 'waiting');
    this.#lists = [
      new MatchList(app, 'Live Matches', 'live', this.#filter.value),
      new MatchList(app, 'Recent Matches', 'finished', this.#filter.value),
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
      element(
        'div',
        { class: 'choices' },
        nameField(() => this.#start('play')),
        element('label', { class: 'field' }, 'Game', this.#game),
        this.#description,
        element('label', { class: 'field' }, 'Clock', this.#clock),
        element(
          'label',
          { class: 'check' },
          this.#private,
          'Keep invited and solo matches private',
        ),
      ),
      element(
        'div',
        { class: 'buttons' },
        button('Play Now', () => this.#start('play'), { class: 'push default' }),
        button('Invite a Friend', () => this.#start('host')),
        button('Play the LC-2', () => this.#playAlone()),
        button('Watch TV', () => app.go('#/watch')),
      ),
      inviteForm(app),
    );
    const lists = [this.#waiting, this.#filter, ...this.#lists].map((part) => part.element);
    const upload = uploadWindow(app);
    upload.hidden = true;
    this.element = element(
      'div',
      { class: 'lobby' },
      this.#seats.element,
      element(
        'div',
        { class: 'columns' },
        start,
        element('div', { class: 'stack' }, ...lists),
        upload,
      ),
    );

    this.#game.addEventListener('change', () => this.#describeGame());
    this.#channel = app.link.add({
      onConnected: () => {
        this.#games = [];
        upload.hidden = !app.link.maxUploadBytes;
        app.link.send(this.#channel, { list_games: {} });
      },
      onFrame: ({ game_list: page }) => page && this.#takeGames(page.games, page.next_page_token),
    });
  }

  close() {
    for (const part of [this.#seats, this.#waiting, this.#filter, ...this.#lists]) part.close();
    this.#app.link.remove(this.#channel);
  }

  // A sitting that was left has the scores so far.
  #playAlone() {
    const isWanted = (/** @type {SavedSeat} */ { game, ending, isPrivate = false }) =>
      game === 'solo' && !ending && isPrivate === this.#private.checked;
    const sitting = savedSeats().find(isWanted);
    if (sitting) this.#app.returnTo(sitting);
    else this.#start('host', 'solo');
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
    this.#filter.offerGames(this.#games.map(({ name }) => name));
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
    const isAlone = this.#games.some(({ name, seats }) => name === game && seats === 1);
    const isHosting = kind === 'host' || isAlone;
    this.#app.takeSeat(isHosting ? 'host' : kind, {
      game,
      clock,
      unlisted: isHosting && this.#private.checked,
    });
  }
}
