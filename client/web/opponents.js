// The server's games, and choosing one of its players to play against or to watch.
import { Channel } from './channel.js';
import { showDialog } from './dialogs.js';
import { element, setText } from './dom.js';
import { newToken } from './seats.js';
import { asSentence } from './view.js';

/** @import { Link } from './link.js' */
/** @import { GameSummary } from './protocol.js' */

/**
 * Gives all of the server's games, and gives them again after each reconnection.
 * @param {Link} link
 * @param {(games: GameSummary[]) => void} onGames
 * @returns {() => void} Stops that.
 */
export function followGames(link, onGames) {
  /** @type {GameSummary[]} */
  let games = [];
  const channel = link.add({
    onConnected: () => {
      games = [];
      link.send(channel, { list_games: {} });
    },
    onFrame: ({ game_list: page }) => {
      if (!page) return;
      games.push(...page.games);
      if (!page.next_page_token) return onGames(games);
      link.send(channel, { list_games: { page_token: page.next_page_token } });
    },
  });
  return () => link.remove(channel);
}

/**
 * The games at which a program can sit.
 * @param {Link} link
 * @returns {Promise<GameSummary[]>}
 */
export const fetchGamesForPrograms = (link) =>
  new Promise((resolve) => {
    const stop = followGames(link, (games) => {
      stop();
      resolve(games.filter(({ players }) => players?.length));
    });
  });

/** The fields for a game, and for a level at which the LC-2 plays it. */
export class OpponentChoice {
  #game = element('select');
  #level = element('select');
  #description = element('small', { class: 'description' });
  gameFields = [element('label', { class: 'field' }, 'Game', this.#game), this.#description];
  levelField = element('label', { class: 'field' }, 'Level', this.#level);

  /**
   * @param {GameSummary[]} games
   * @param {string} chosen
   */
  constructor(games, chosen) {
    this.#game.append(...games.map(({ name }) => new Option(name, name, false, name === chosen)));
    const offerLevels = () => {
      const { description, players = [] } = games[this.#game.selectedIndex];
      const level = this.#level.value || players[players.length >> 1];
      setText(this.#description, description);
      this.#level.replaceChildren(
        ...players.map((name) => new Option(name, name, false, name === level)),
      );
    };
    this.#game.addEventListener('change', offerLevels);
    offerLevels();
  }

  /** As a Host takes them. */
  get value() {
    return { game: this.#game.value, against: this.#level.value };
  }

  get element() {
    return element('div', { class: 'choices' }, ...this.gameFields, this.levelField);
  }
}

/**
 * Starts a match in which the server runs both seats.
 * @param {Link} link
 * @param {{game: string, player: string, against: string}} fields
 * @param {(match: string) => void} [onStarted]
 */
export function startExhibition(link, fields, onStarted) {
  const token = newToken();
  const channel = new Channel(link, { host: { token, ...fields } }, token, {
    onState: () => {
      channel.close();
      if (channel.opened) onStarted?.(channel.opened.match);
    },
    onRefused: ({ message, retry }) => {
      if (!retry) showDialog('It Cannot Play Now', [element('p', {}, asSentence(message))]);
    },
  });
}
