// An event's whole standings and games: as links to their replays, and as CSV files.
import { readPages } from './ask.js';
import { showFailure } from './dialogs.js';
import { button, element, tagged, titledWindow } from './dom.js';
import { labelled } from './words.js';

/** @import { Link } from './link.js' */
/** @import { EventGame, Standing } from './protocol.js' */

const GAMES_AT_A_TIME = 30;

/**
 * @param {Link} link
 * @param {string} id
 */
export async function fetchStandings(link, id) {
  /** @type {Standing[]} */
  const all = [];
  await readPages(link, id, 'read_standings', ({ event }) => {
    all.push(...(event?.standings ?? []));
    return event?.standings.length && all.length < event.entrants ? all.length : undefined;
  });
  return all;
}

/**
 * @param {Link} link
 * @param {string} id
 */
async function fetchGames(link, id) {
  /** @type {EventGame[]} */
  const all = [];
  await readPages(link, id, 'list_event_games', ({ event_game_list: page }) => {
    all.push(...(page?.games ?? []));
    return page?.next;
  });
  return all;
}

/**
 * The twin of `csv_cell` in emu/support. An apostrophe keeps a spreadsheet from taking text for a
 * formula, a number or a date. Some split at semicolons, so what follows one is guarded too.
 * @param {string | number} value
 */
function csvCell(value) {
  if (typeof value === 'number' || value === '') return value;
  const guarded = value
    .replace(/^(?=\d[\d.,:/%+\-eE ]*$)/, "'")
    .replace(/(^|;)([ "]*)(?=[=+\-@])/g, "$1$2'");
  return `"${guarded.replaceAll('"', '""')}"`;
}

/**
 * @template {Record<string, any>} Row
 * @param {string} name
 * @param {(keyof Row & string)[]} columns
 * @param {Row[]} rows
 */
function download(name, columns, rows) {
  const lines = [columns, ...rows.map((row) => columns.map((column) => csvCell(row[column])))];
  // Without the byte order mark, Excel would not read it as UTF-8.
  const file = new Blob(['\uFEFF', ...lines.map((cells) => `${cells.join()}\r\n`)], {
    type: 'text/csv',
  });
  const href = URL.createObjectURL(file);
  element('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {EventGame} game */
function gameRow(game) {
  const players = element(
    'span',
    {},
    tagged(labelled(game.x_name, game.x_bot), game.x_tag),
    ' v ',
    tagged(labelled(game.o_name, game.o_bot), game.o_tag),
  );
  const score = `${game.x_points}–${game.o_points}${game.result === 'RESULT_NONE' ? ', not played out' : ''}`;
  return element(
    'li',
    {},
    element('a', { href: `#/watch/${game.match}` }, players, element('small', {}, score)),
  );
}

export class EventResults {
  #list = element('ul', { class: 'matches' });
  #more = button('Show Games', () => this.#showMore());
  element = titledWindow(
    'Games',
    'list results',
    this.#list,
    element(
      'div',
      { class: 'buttons' },
      this.#more,
      button('Standings as CSV', () => this.#exportStandings().catch(showFailure('Sorry'))),
      button('Games as CSV', () => this.#exportGames().catch(showFailure('Sorry'))),
    ),
  );
  /** @type {EventGame[]} Those that are yet to be shown, the latest last. */
  #unshown = [];
  #link;
  #id;

  /**
   * @param {Link} link
   * @param {string} id
   */
  constructor(link, id) {
    this.#link = link;
    this.#id = id;
  }

  /** Lists the latest games. */
  refresh() {
    fetchGames(this.#link, this.#id).then((games) => {
      this.#unshown = games;
      this.#list.replaceChildren();
      this.#addRows();
    }, showFailure('Sorry'));
  }

  #showMore() {
    if (this.#unshown.length > 0) this.#addRows();
    else this.refresh();
  }

  #addRows() {
    this.#list.append(...this.#unshown.splice(-GAMES_AT_A_TIME).reverse().map(gameRow));
    if (this.#list.childElementCount === 0)
      this.#list.append(element('li', { class: 'empty' }, 'None yet.'));
    this.#more.textContent = this.#unshown.length > 0 ? 'Earlier Games' : 'Refresh';
  }

  async #exportStandings() {
    const standings = await fetchStandings(this.#link, this.#id);
    download(
      `standings-${this.#id}.csv`,
      ['rank', 'name', 'tag', 'points', 'wins', 'draws', 'losses'],
      standings,
    );
  }

  async #exportGames() {
    const games = (await fetchGames(this.#link, this.#id)).map((game) => ({
      ...game,
      result: { RESULT_X: 'X', RESULT_O: 'O', RESULT_DRAW: 'draw' }[game.result] ?? 'none',
    }));
    download(
      `games-${this.#id}.csv`,
      ['match', 'result', 'x_name', 'x_tag', 'x_points', 'o_name', 'o_tag', 'o_points'],
      games,
    );
  }
}
