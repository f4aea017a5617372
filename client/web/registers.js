// The machine view's registers, with those that have just changed marked.
import { element } from './dom.js';
import { hex } from './words.js';

/** @import { Registers } from './protocol.js' */

/**
 * @param {Registers} registers
 * @returns {string[][]}
 */
const named = ({ r, pc, condition }) => [
  ...r.map((value, at) => [`R${at}`, hex(value)]),
  ['PC', hex(pc)],
  ['CC', [...'NZP'].filter((_, bit) => condition & (4 >> bit)).join('') || '-'],
];

export class RegisterPane {
  element = element('dl', { class: 'registers', 'aria-label': 'Registers' });

  /**
   * @param {Registers | undefined} now
   * @param {Registers | undefined} before
   */
  show(now, before = now) {
    if (!now || !before) return;
    const earlier = named(before);
    this.element.replaceChildren(
      ...named(now).map(([name, value], at) =>
        element(
          'div',
          { class: name !== 'PC' && value !== earlier[at][1] ? 'changed' : '' },
          element('dt', {}, name),
          element('dd', {}, value),
        ),
      ),
    );
  }
}
