// What only an event's organiser sees: starting and ending it, entering the LC-2, and removing people.
import { showDialog, showFailure } from './dialogs.js';
import { button, element, titledWindow } from './dom.js';
import { fetchStandings } from './event_results.js';
import { canEnter, isOver } from './event_words.js';
import { savedSecret } from './identity.js';
import { fetchGamesForPrograms } from './opponents.js';
import { labelled } from './words.js';

/** @import { Channel } from './channel.js' */
/** @import { Link } from './link.js' */
/** @import { Tournament } from './protocol.js' */

export class Organiser {
  #start = button('Start', () => this.#order('ACTION_START'), { class: 'push default' });
  #enter = button('Enter the LC-2…', () => void this.#offerPlayers());
  element = titledWindow(
    'Organiser',
    'organiser',
    element(
      'div',
      { class: 'buttons' },
      this.#start,
      this.#enter,
      button('Remove…', () => this.#offerEntrants().catch(showFailure('Sorry'))),
      button('End…', () => this.#confirmEnd()),
    ),
    element(
      'small',
      {},
      'To run it from another device, ',
      element('a', { href: '#/me' }, 'carry yourself there'),
      '.',
    ),
  );
  #link;
  #channel;

  /**
   * @param {Link} link
   * @param {Channel} channel
   */
  constructor(link, channel) {
    this.#link = link;
    this.#channel = channel;
    this.element.hidden = true;
  }

  /**
   * @param {Tournament} event
   * @param {boolean} isOrganiser
   */
  show(event, isOrganiser) {
    this.element.hidden = !isOrganiser || isOver(event);
    this.#start.hidden = event.phase !== 'PHASE_WAITING';
    this.#enter.hidden = !canEnter(event);
  }

  /**
   * @param {string} action
   * @param {string} [subject]
   */
  #order(action, subject) {
    this.#channel.ask('organise', { me: savedSecret(), action, subject });
  }

  /**
   * @param {string} verb
   * @param {string} action
   * @param {HTMLOptionElement[]} options
   * @param {string} remark
   */
  #choose(verb, action, options, remark) {
    const choice = element('select', { 'aria-label': 'Entrant' }, ...options);
    const content = [element('div', { class: 'choices' }, choice), element('p', {}, remark)];
    if (options.length === 0) showDialog(verb, [element('p', {}, 'There is nobody to choose.')]);
    else showDialog(verb, content, [[verb, () => this.#order(action, choice.value)], ['Cancel']]);
  }

  async #offerPlayers() {
    const games = await fetchGamesForPrograms(this.#link);
    const levels =
      games.find(({ name }) => name === this.#channel.state?.event?.game)?.players ?? [];
    const remark = 'The command “ttt event enter” also enters programs of your own.';
    this.#choose(
      'Enter',
      'ACTION_ENTER',
      levels.map((level) => new Option(level)),
      remark,
    );
  }

  async #offerEntrants() {
    const standings = await fetchStandings(this.#link, this.#channel.opened?.match ?? '');
    const options = standings.map(
      ({ name, bot, tag }) => new Option(`${labelled(name, bot)} #${tag}`, tag),
    );
    this.#choose(
      'Remove',
      'ACTION_REMOVE',
      options,
      'None of their games will count, for either side.',
    );
  }

  #confirmEnd() {
    showDialog(
      'End the Event?',
      [element('p', {}, 'Games that are still being played will not count.')],
      [['Go On Playing'], ['End It', () => this.#order('ACTION_END')]],
    );
  }
}
