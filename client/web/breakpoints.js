// The machine view's breakpoints: a dot beside each instruction, and a list of those that are set.
import { button, element } from './dom.js';
import { hex } from './words.js';

export class Breakpoints {
  element = element('div', { class: 'breakpoints' });
  /** @type {Set<number>} */
  #addresses = new Set();
  #listing;

  /** @param {HTMLElement} listing Where the dots are. */
  constructor(listing) {
    this.#listing = listing;
  }

  get all() {
    return [...this.#addresses];
  }

  /** @param {number} address */
  dot(address) {
    return button('', () => this.toggle(address), {
      class: 'dot',
      tabindex: -1,
      'data-address': address,
      'aria-label': `Breakpoint at ${hex(address)}`,
      'aria-pressed': String(this.#addresses.has(address)),
    });
  }

  /** @param {number} address */
  toggle(address) {
    if (!this.#addresses.delete(address)) this.#addresses.add(address);
    for (const dot of this.#listing.querySelectorAll(`[data-address="${address}"]`)) {
      dot.setAttribute('aria-pressed', String(this.#addresses.has(address)));
    }
    if (this.element.contains(document.activeElement)) this.#listing.focus();
    this.element.replaceChildren(
      ...this.all.map((each) =>
        button(`● ${hex(each)} ✕`, () => this.toggle(each), {
          'aria-label': `Remove the breakpoint at ${hex(each)}`,
        }),
      ),
    );
  }
}
