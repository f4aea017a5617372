// The first view: starting a match, or finding one to watch.
import { showDialog } from './dialogs.js';
import { button, element, setText, titledWindow } from './dom.js';
import { EventList } from './event_list.js';
import { Filter } from './filter.js';
import { chosenClock, clockChoice, inviteForm, nameField } from './forms.js';
import { savedSecret } from './identity.js';
import { MatchList } from './lists.js';
import {
  fetchGamesForPrograms,
  followGames,
  OpponentChoice,
  startExhibition,
} from './opponents.js';
import { SeatList } from './seat_list.js';
import { savedSeats } from './seats.js';
import { uploadWindow } from './upload.js';

/** @import { App } from './main.js' */
/** @import { SavedSeat } from './seats.js' */
/** @import { GameSummary } from './protocol.js' */

export class Lobby {
  #game = element('select');
  #description = element('small', { class: 'description' });
  #clock = clockChoice();
  #private = element('input', { type: 'checkbox' });
  /** @type {GameSummary[]} */
  #games = [];
  #filter = new Filter((filter) => this.#lists.forEach((list) => list.narrow(filter)));
  #app;
  /** @type {MatchList[]} */
  #lists;
  #waiting;
  #events;
  #seats;
  #stopFollowingGames;

  /** @param {App} app */
  constructor(app) {
    this.#app = app;
    this.#seats = new SeatList(app);
    this.#waiting = new MatchList(app, 'Waiting for You', 'waiting');
    this.#events = new EventList(app, () => this.#games);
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
          'Keep matches with friends and the LC\u20112 private',
        ),
      ),
      element(
        'div',
        { class: 'buttons' },
        button('Play Now', () => this.#start('play'), { class: 'push default' }),
        button('Invite a Friend', () => this.#start('host')),
        button('Play the LC-2', () => void this.#chooseOpponent()),
        button('Watch TV', () => app.go('#/watch')),
        button('Hold an Event', () => this.#events.offerNew()),
        savedSecret() && button('My Matches', () => app.go('#/me')),
      ),
      inviteForm(app),
    );
    const lists = [this.#waiting, this.#events, this.#filter, ...this.#lists].map(
      (part) => part.element,
    );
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
    this.#stopFollowingGames = followGames(app.link, (games) => {
      upload.hidden = !app.link.maxUploadBytes;
      this.#takeGames(games);
    });
  }

  close() {
    for (const part of [this.#seats, this.#waiting, this.#events, this.#filter, ...this.#lists])
      part.close();
    this.#stopFollowingGames();
  }

  async #chooseOpponent() {
    const { link } = this.#app;
    const games = await fetchGamesForPrograms(link);
    if (games.length === 0) return this.#playAlone(); // An older server has nothing else.
    const choice = new OpponentChoice(games, this.#game.value);
    const play = () => this.#start('host', choice.value.game, choice.value.against);
    const watch = () =>
      startExhibition(link, { ...choice.value, player: choice.value.against }, (match) =>
        this.#app.go(`#/watch/${match}`),
      );
    showDialog(
      'Play the LC-2',
      [choice.element, element('p', {}, 'Solo is a sitting of classic, with scores and cheating.')],
      [
        ['Play', play],
        ['Watch It Play Itself', watch],
        ['Solo', () => this.#playAlone()],
        ['Cancel'],
      ],
    );
  }

  // A sitting that was left has the scores so far.
  #playAlone() {
    const isWanted = (/** @type {SavedSeat} */ { game, ending, isPrivate = false }) =>
      game === 'solo' && !ending && isPrivate === this.#private.checked;
    const sitting = savedSeats().find(isWanted);
    if (sitting) this.#app.returnTo(sitting);
    else this.#start('host', 'solo');
  }

  /** @param {GameSummary[]} games */
  #takeGames(games) {
    this.#games = games;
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
   * @param {string} [against]
   */
  #start(kind, game = this.#game.value, against = undefined) {
    const clock = chosenClock(this.#clock);
    const isAlone = this.#games.some(({ name, seats }) => name === game && seats === 1);
    const isHosting = kind === 'host' || isAlone;
    this.#app.takeSeat(isHosting ? 'host' : kind, {
      game,
      clock,
      against,
      unlisted: isHosting && this.#private.checked,
    });
  }
}
