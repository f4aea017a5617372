// The slider that goes back through a finished match.
import { button, element, setText } from './dom.js';
import { letterOf } from './protocol.js';
import { nameOfKey } from './words.js';

/** @import { Channel } from './channel.js' */
/** @import { Step } from './protocol.js' */

const STEPS_A_PAGE = 1000;

export class Replay {
  /**
   * The step on show and the display as it then was, or null for the latest.
   * @type {{step: number, display: string, status: string} | null}
   */
  moment = null;

  #slider = element('input', { type: 'range', min: 0, 'aria-label': 'Replay' });
  #caption = element('small');
  element = element(
    'div',
    { class: 'replay', hidden: '' },
    button('◀', () => this.#goTo(this.#slider.valueAsNumber - 1), { 'aria-label': 'Earlier key' }),
    this.#slider,
    button('▶', () => this.#goTo(this.#slider.valueAsNumber + 1), { 'aria-label': 'Later key' }),
    this.#caption,
  );
  /** @type {Step[]} */
  #steps = [];
  #channel;
  #onChange;

  /**
   * @param {Channel} channel
   * @param {() => void} onChange
   */
  constructor(channel, onChange) {
    this.#channel = channel;
    this.#onChange = onChange;
    this.#slider.addEventListener('input', () => this.#goTo(this.#slider.valueAsNumber));
  }

  /** @param {number} lastStep */
  offer(lastStep) {
    if (!this.element.hidden || lastStep === 0) return;
    this.element.hidden = false;
    this.#slider.max = String(lastStep);
    this.#goTo(lastStep);
  }

  /** @param {{first: number, steps: Step[]}} page */
  take({ first, steps }) {
    steps.forEach((step, at) => (this.#steps[first + at] = step));
    if (steps.length > 0) this.#goTo(this.#slider.valueAsNumber);
  }

  /** @param {number} wanted */
  #goTo(wanted) {
    this.#slider.valueAsNumber = wanted;
    const at = this.#slider.valueAsNumber;
    const step = this.#steps[at];
    if (!step) return this.#channel.ask('list_steps', { first: at - (at % STEPS_A_PAGE) });
    const last = Number(this.#slider.max);
    const key = `Key ${at} of ${last}: ${letterOf(step.seat)} pressed ${nameOfKey(step.key)}`;
    setText(this.#caption, at === 0 ? 'The start' : key);
    this.#slider.setAttribute('aria-valuetext', at === 0 ? 'The start' : key);
    const display = this.#channel.display.slice(0, Number(step.display_end));
    const next = this.#steps[at + 1];
    const status = next ? `${letterOf(next.seat)} to move.` : 'The match goes on.';
    this.moment = at === last ? null : { step: at, display, status };
    this.#onChange();
  }
}
