// The lobby's fields for finding a match.
import { noteInAddress, readAddress } from './address.js';
import { element, titledWindow } from './dom.js';

const TYPING_PAUSE_MS = 200;

export class Filter {
  #search = element('input', { type: 'search', maxlength: 32, placeholder: 'any part of a name' });
  #game = element('select');
  #timer = 0;
  element = titledWindow(
    'Find a Match',
    'find',
    element('label', { class: 'field' }, 'Player', this.#search),
    element('label', { class: 'field' }, 'Playing', this.#game),
  );

  /** @param {(filter: {search: string, game: string}) => void} onChange */
  constructor(onChange) {
    const { details } = readAddress();
    const game = details.get('game') ?? '';
    this.#search.value = details.get('search') ?? '';
    this.#game.append(new Option(game || 'anything', game));
    const tell = () => {
      noteInAddress(this.value);
      onChange(this.value);
    };
    this.#game.addEventListener('change', tell);
    this.#search.addEventListener('input', () => {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(tell, TYPING_PAUSE_MS);
    });
  }

  get value() {
    return { search: this.#search.value.trim(), game: this.#game.value };
  }

  close() {
    clearTimeout(this.#timer);
  }

  /** @param {string[]} names */
  offerGames(names) {
    const chosen = this.#game.value;
    this.#game.replaceChildren(
      ...[...new Set(['', ...names, chosen])].map(
        (name) => new Option(name || 'anything', name, false, name === chosen),
      ),
    );
  }
}
