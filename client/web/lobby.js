// The first view: starting a match, or finding one to watch.
import { button, element, setText, titledWindow } from './dom.js';
import { Filter } from './filter.js';
import { MatchList } from './lists.js';
import { letterOf } from './protocol.js';
import { keepSeat, savedName, savedSeats, saveName } from './seats.js';
import { uploadWindow } from './upload.js';

/** @import { App } from './main.js' */
/** @import { SavedSeat } from './seats.js' */
/** @import { GameSummary } from './protocol.js' */

const MOST_SEATS_SHOWN = 10;
const CLOCKS = [
  ['No clock', 0, 0],
  ['15 s + 1', 15, 1],
  ['1 min + 2', 60, 2],
  ['5 min', 300, 0],
];

/** @param {() => void} [onEnter] */
export function nameField(onEnter) {
  const field = element('input', {
    maxlength: 32,
    placeholder: 'anonymous',
    autocomplete: 'nickname',
  });
  field.value = savedName();
  field.addEventListener('input', () => saveName(field.value));
  field.addEventListener(
    'keydown',
    ({ key, isComposing }) => key === 'Enter' && !isComposing && onEnter?.(),
  );
  return element('label', { class: 'field' }, 'Your name', field);
}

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
  #channel;

  /** @param {App} app */
  constructor(app) {
    this.#app = app;
    this.#lists = [
      new MatchList(app, 'Waiting for You', { waiting: true }),
      new MatchList(app, 'Live Matches', {}),
      new MatchList(app, 'Recent Matches', { finished: true }),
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
      nameField(() => this.#start('play')),
      element('label', { class: 'field' }, 'Game', this.#game),
      this.#description,
      element('label', { class: 'field' }, 'Clock', this.#clock),
      element('label', { class: 'check' }, this.#private, 'Keep invited and solo matches private'),
      element(
        'div',
        { class: 'buttons' },
        button('Play Now', () => this.#start('play'), { class: 'push default' }),
        button('Invite a Friend', () => this.#start('host')),
        button('Play the LC-2', () => this.#playAlone()),
        button('Watch TV', () => app.go('#/watch')),
      ),
      this.#inviteForm(),
    );
    const lists = [
      this.#ownMatches(),
      this.#filter.element,
      ...this.#lists.map((list) => list.element),
    ];
    const upload = uploadWindow(app);
    upload.hidden = true;
    this.element = element(
      'div',
      { class: 'lobby' },
      element('div', { class: 'stack' }, start, upload),
      element('div', { class: 'stack' }, ...lists),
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
    for (const list of this.#lists) list.close();
    this.#filter.close();
    this.#app.link.remove(this.#channel);
  }

  #inviteForm() {
    const field = element('input', {
      required: '',
      placeholder: 'K7QX2M',
      autocapitalize: 'characters',
      autocomplete: 'off',
      spellcheck: 'false',
    });
    const form = element(
      'form',
      { class: 'code' },
      element('label', { class: 'field' }, 'Invite code', field),
      element('button', { class: 'push' }, 'Join'),
    );
    form.addEventListener('submit', (event) => {
      event.preventDefault();
      const code = field.value.replace(/.*\/join\//i, '').replace(/[^0-9a-z]/gi, '');
      this.#app.go(`#/join/${code}`);
    });
    return form;
  }

  // A sitting that was left has the scores so far.
  #playAlone() {
    const isWanted = (/** @type {SavedSeat} */ { game, isPrivate = false }) =>
      game === 'solo' && isPrivate === this.#private.checked;
    const sitting = savedSeats().find(isWanted);
    if (!sitting) return this.#start('host', 'solo');
    keepSeat(sitting);
    this.#app.go(`#/match/${sitting.match}`);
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
    const list = element('ul', { class: 'matches' }, ...rows.slice(0, MOST_SEATS_SHOWN));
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
