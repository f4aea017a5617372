// An event's standings, as a table.
import { element, tagged } from './dom.js';
import { labelled } from './words.js';

/** @import { Standing } from './protocol.js' */

const HEADINGS = [
  ['#', 'Rank'],
  ['Name', 'Name'],
  ['Pts', 'Points'],
  ['W', 'Wins'],
  ['D', 'Draws'],
  ['L', 'Losses'],
];

export class Standings {
  #body = element('tbody');
  element = element(
    'table',
    { class: 'standings' },
    element(
      'thead',
      {},
      element(
        'tr',
        {},
        ...HEADINGS.map(([text, label]) =>
          element('th', { scope: 'col', 'aria-label': label }, text),
        ),
      ),
    ),
    this.#body,
  );
  #shown = '';

  /**
   * @param {Standing[]} standings
   * @param {string} [ownTag]
   */
  show(standings, ownTag) {
    // Leaving the same rows alone keeps a screen reader's place.
    const wanted = JSON.stringify([standings, ownTag]);
    if (wanted === this.#shown) return;
    this.#shown = wanted;
    this.#body.replaceChildren(
      ...standings.map(({ rank, name, bot, tag, paused, points, wins, draws, losses }) =>
        element(
          'tr',
          { 'aria-current': String(tag === ownTag) },
          element('td', {}, String(rank)),
          element(
            'th',
            { scope: 'row' },
            tagged(labelled(name, bot), tag),
            paused && element('small', {}, ' paused'),
          ),
          ...[points, wins, draws, losses].map((count) => element('td', {}, String(count))),
        ),
      ),
    );
  }
}
