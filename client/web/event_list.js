// The lobby's list of events, and the dialog that makes one.
import { ask } from './ask.js';
import { showDialog, showFailure } from './dialogs.js';
import { element, titledWindow } from './dom.js';
import { isOver, termsOf, titleOf } from './event_words.js';
import { chosenClock, clockChoice } from './forms.js';
import { establishSecret } from './identity.js';
import { newToken } from './seats.js';
import { counted } from './words.js';

/** @import { App } from './main.js' */
/** @import { GameSummary, Tournament } from './protocol.js' */

const REFRESH_MS = 10_000;
const MOST_LIVE = 10;
const MOST_FINISHED = 2;
const ARENA_MINUTES = [5, 10, 20, 30, 45, 60, 90];

/** @param {Tournament} event */
function rowFor(event) {
  const state =
    { PHASE_WAITING: 'starting soon', PHASE_PLAYING: 'on now' }[event.phase] ?? 'finished';
  const details = [termsOf(event), counted(event.entrants, 'entrant'), state].join(' · ');
  const link = element(
    'a',
    { href: `#/event/${event.event}` },
    element('bdi', {}, titleOf(event)),
    element('small', {}, details),
  );
  return element('li', {}, link);
}

export class EventList {
  #list = element('ul', { class: 'matches' });
  element = titledWindow('Events', 'list', this.#list);
  #timer = 0;
  #isClosed = false;
  #shown = '';
  #app;
  #games;

  /**
   * @param {App} app
   * @param {() => GameSummary[]} games
   */
  constructor(app, games) {
    this.#app = app;
    this.#games = games;
    this.element.hidden = true;
    void this.#refresh();
  }

  close() {
    this.#isClosed = true;
    clearTimeout(this.#timer);
  }

  offerNew() {
    const title = element('input', { maxlength: 60, placeholder: 'Club night' });
    const names = this.#games().flatMap(({ name, seats }) => (seats === 2 ? name : []));
    const game = element(
      'select',
      {},
      ...names.map((name) => new Option(name, name, false, name === 'ultimate')),
    );
    const format = element(
      'select',
      {},
      ...ARENA_MINUTES.map(
        (minutes) => new Option(`Arena, ${minutes} min`, String(minutes), false, minutes === 30),
      ),
      new Option('Round robin', '0'),
    );
    const clock = clockChoice();
    clock.selectedIndex = 2; // With no clock, one slow player holds up the others.
    const isPrivate = element('input', { type: 'checkbox' });
    const create = async () => {
      const request = {
        me: establishSecret(),
        token: newToken(),
        title: title.value.trim(),
        game: game.value,
        clock: chosenClock(clock),
        arena_ms: 60_000 * Number(format.value),
        private: isPrivate.checked,
      };
      const { event } = await ask(this.#app.link, { create_event: request });
      this.#app.go(`#/event/${event?.event}`);
    };
    const fields = Object.entries({ Title: title, Game: game, Format: format, Clock: clock });
    showDialog(
      'Hold an Event',
      [
        element(
          'div',
          { class: 'choices' },
          ...fields.map(([label, field]) => element('label', { class: 'field' }, label, field)),
          element('label', { class: 'check' }, isPrivate, 'Only for those who have its link'),
        ),
        element(
          'p',
          {},
          'In an arena, people come and go as they like. In a round robin, everyone plays everyone twice.',
        ),
      ],
      [['Create', () => create().catch(showFailure('Sorry'))], ['Cancel']],
    );
  }

  async #refresh() {
    // An older server refuses the request, and then has no events to show.
    const answer = document.hidden
      ? undefined
      : await ask(this.#app.link, { list_events: {} }).catch(() => undefined);
    if (this.#isClosed) return;
    this.#timer = setTimeout(() => this.#refresh(), REFRESH_MS);
    const events = answer?.event_list?.events;
    if (
      !events ||
      JSON.stringify(events) === this.#shown ||
      this.#list.contains(document.activeElement)
    )
      return;
    this.#shown = JSON.stringify(events);
    const live = events.filter((event) => !isOver(event)).slice(0, MOST_LIVE);
    this.#list.replaceChildren(
      ...[...live, ...events.filter(isOver).slice(0, MOST_FINISHED)].map(rowFor),
    );
    this.element.hidden = events.length === 0;
  }
}
