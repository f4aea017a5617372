// The machine view's window on memory. A click on a word goes back to what wrote it.
import { button, element, setText } from './dom.js';
import { hex } from './words.js';

/** @import { Channel } from './channel.js' */
/** @import { Memory } from './protocol.js' */

const WORDS = 32;

export class MemoryPane {
  #field = element('input', {
    placeholder: 'BOARD+1, or x3000',
    maxlength: 200,
    autocapitalize: 'off',
    autocomplete: 'off',
    spellcheck: 'false',
  });
  #words = Array.from({ length: WORDS }, (_, at) =>
    button('', () => this.#pick(this.#first + at), { class: 'word', hidden: '' }),
  );
  #form = element(
    'form',
    {},
    element('label', {}, 'Memory at', this.#field),
    element('button', { class: 'push' }, 'Show'),
    button('◀', () => this.#moveBy(-WORDS), { 'aria-label': 'Lower addresses' }),
    button('▶', () => this.#moveBy(WORDS), { 'aria-label': 'Higher addresses' }),
  );
  element = element('div', { class: 'memory' }, this.#form, element('div', {}, ...this.#words));
  #channel;
  #pick;
  #position = -1;
  #first = -1; // Until the server has chosen.

  /**
   * @param {Channel} channel
   * @param {(address: number) => void} pick
   * @param {() => void} onRequest The person has asked to see other words.
   */
  constructor(channel, pick, onRequest) {
    this.#channel = channel;
    this.#pick = pick;
    this.#form.addEventListener('click', onRequest);
    this.#form.addEventListener('submit', (event) => {
      event.preventDefault();
      this.#ask(this.#field.value.trim());
    });
  }

  /** @param {number} position */
  show(position) {
    if (position === this.#position) return;
    this.#position = position;
    this.#ask(this.#first < 0 ? '' : hex(this.#first));
  }

  /** @param {Memory} memory */
  take({ words }) {
    this.#first = words[0].address;
    this.#words.forEach((cell, at) => {
      cell.hidden = at >= words.length;
      if (cell.hidden) return;
      const { address, value, label } = words[at];
      const letter =
        value >= 32 && value < 127 ? `'${String.fromCharCode(value)}'` : (value << 16) >> 16;
      setText(cell, `${label || hex(address)}\n${hex(value)} ${letter}`);
    });
  }

  /** @param {number} words */
  #moveBy(words) {
    this.#ask(hex(Math.min(Math.max(this.#first + words, 0), 0x10000 - WORDS)));
  }

  /** @param {string} where */
  #ask(where) {
    if (this.#position >= 0) this.#channel.ask('peek', { position: this.#position, where });
  }
}
