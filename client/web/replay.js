// The slider that goes back through a finished match.
import { button, element, setText } from './dom.js';
import { letterOf } from './protocol.js';
import { nameOfKey } from './words.js';

/** @import { Channel } from './channel.js' */
/** @import { Clock, Seat, State, Step, StepList } from './protocol.js' */

const STEPS_A_PAGE = 1000;

export class Replay {
  /**
   * The step on show and the match as it then was, or null for the latest.
   * @type {{step: number, display: string, status: string, state: State} | null}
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
  #firstTimedStep = 1;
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

  /**
   * @param {number} lastStep
   * @param {number} [wanted] The step to show first.
   */
  offer(lastStep, wanted = lastStep) {
    if (!this.element.hidden || lastStep === 0) return;
    this.element.hidden = false;
    this.#slider.max = String(lastStep);
    this.#goTo(wanted);
  }

  /**
   * @param {string} key As a KeyboardEvent names it.
   * @returns {boolean} Whether that is one of the replay's keys.
   */
  onKey(key) {
    const at = this.#slider.valueAsNumber;
    const last = Number(this.#slider.max);
    const wanted = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: last }[key];
    if (this.element.hidden || wanted === undefined) return false;
    this.#goTo(wanted);
    return true;
  }

  /** @param {StepList} page */
  take({ first, steps, first_timed_step: firstTimedStep = 1 }) {
    this.#firstTimedStep = firstTimedStep;
    steps.forEach((step, at) => (this.#steps[first + at] = step));
    if (steps.length > 0) this.#goTo(this.#slider.valueAsNumber);
  }

  /** @param {number} wanted */
  #goTo(wanted) {
    this.#slider.valueAsNumber = wanted;
    const at = this.#slider.valueAsNumber;
    const last = Number(this.#slider.max);
    // Clocks are worked out from the start, and the next step says whose turn it was.
    const hasClock = this.#channel.opened?.clock !== undefined;
    for (let needed = hasClock ? 0 : at; needed <= Math.min(at + 1, last); ++needed) {
      if (!this.#steps[needed])
        return this.#channel.ask('list_steps', { first: needed - (needed % STEPS_A_PAGE) });
    }
    const step = this.#steps[at];
    const key = `Key ${at} of ${last}: ${letterOf(step.seat)} pressed ${nameOfKey(step.key)}`;
    setText(this.#caption, at === 0 ? 'The start' : key);
    this.#slider.setAttribute('aria-valuetext', at === 0 ? 'The start' : key);
    this.moment = at === last ? null : this.#momentAfter(at);
    this.#onChange();
  }

  /** @param {number} at */
  #momentAfter(at) {
    const { opened, state, display } = this.#channel;
    if (!opened || !state) return null;
    const turn = this.#steps[at + 1].seat;
    const players = state.players.map((player) => ({
      ...player,
      clock_ms: opened.clock ? this.#clockAfter(at, player.seat, opened.clock) : 0,
    }));
    return {
      step: at,
      display: display.slice(0, Number(this.#steps[at].display_end)),
      status: `${letterOf(turn)} to move.`,
      state: { ...state, turn, players },
    };
  }

  /**
   * @param {number} at
   * @param {Seat} seat
   * @param {Clock} clock
   */
  #clockAfter(at, seat, clock) {
    let ms = clock.initial_ms;
    for (let step = this.#firstTimedStep; step <= at; ++step) {
      if (this.#steps[step].seat !== seat) continue;
      ms = Math.max(ms - this.#steps[step].thinking_ms, 0);
      if (this.#steps[step + 1].seat !== seat) ms += clock.increment_ms;
    }
    return ms;
  }
}
