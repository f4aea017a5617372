// The view of an event for its entrants and its organiser. While an entrant has it open they are
// paired, and each match then takes its place.
import { explain } from './ask.js';
import { beginEventMatch, isAttending, startAttending, stopAttending } from './attendance.js';
import { Channel } from './channel.js';
import { chime } from './chime.js';
import { showDialog } from './dialogs.js';
import { announce, button, element, setText, titledWindow } from './dom.js';
import { EventResults } from './event_results.js';
import {
  canEnter,
  describePlace,
  isOver,
  sizeOf,
  termsOf,
  titleOf,
  whatIsLeft,
} from './event_words.js';
import { nameForm } from './forms.js';
import { establishSecret, savedSecret } from './identity.js';
import { deadEnd } from './notices.js';
import { Organiser } from './organiser.js';
import { givenSeat, savedName } from './seats.js';
import { ShareLink } from './share.js';
import { Standings } from './standings.js';
import { asSentence } from './view.js';

/** @import { App } from './main.js' */
/** @import { Place, Refusal, Tournament } from './protocol.js' */

export class EventView {
  #terms = element('small');
  #left = element('p', { class: 'left', role: 'timer' });
  #status = element('p', { class: 'status', role: 'status' }, 'Connecting…');
  #form = nameForm('Enter the Event');
  #play = button('Play', () => this.#enter(), { class: 'push default', hidden: '' });
  #pause = button('Pause', () => this.#attend('WISH_PAUSE'), { hidden: '' });
  #size = element('small');
  #standings = new Standings();
  #share = new ShareLink();
  #app;
  #id;
  #channel;
  #organiser;
  #results;
  #timer = setInterval(() => this.#drawTime(), 250);
  /** @type {Place | undefined} */
  #place;
  #isEntering = false;
  #hasEnded = false;
  #serverAheadMs = 0;

  /**
   * @param {App} app
   * @param {string} id
   */
  constructor(app, id) {
    this.#app = app;
    this.#id = id;
    this.#channel = new Channel(app.link, { watch: { match: id } }, '', {
      onOpened: (opened) => (this.#serverAheadMs = Number(opened.now_unix_ms) - Date.now()),
      onCurrent: () =>
        this.#isEntering || this.#attend(isAttending(id) ? 'WISH_NEXT' : 'WISH_UNSPECIFIED'),
      onState: ({ event }) => event && this.#onEvent(event),
      onAnswer: ({ place }, _, kind) => place && kind !== 'organise' && this.#onPlace(place),
      onRefused: (refusal) => this.#onRefused(refusal),
    });
    this.#organiser = new Organiser(app.link, this.#channel);
    this.#results = new EventResults(app.link, id);
    this.#form.addEventListener('submit', (submission) => {
      submission.preventDefault();
      this.#enter();
    });
    this.element = this.#layOut();
  }

  close() {
    this.#channel.close();
    clearInterval(this.#timer);
  }

  #layOut() {
    const wall = element(
      'a',
      { href: `#/wall/${this.#id}`, target: '_blank' },
      'Open the wall, for a projector',
    );
    const own = titledWindow(
      'Event',
      'entry',
      this.#terms,
      this.#left,
      this.#status,
      this.#form,
      element('div', { class: 'buttons' }, this.#play, this.#pause),
    );
    return element(
      'div',
      { class: 'event' },
      element('div', { class: 'stack' }, own, this.#organiser.element),
      element(
        'div',
        { class: 'stack' },
        titledWindow('Standings', 'scoreboard', this.#standings.element, this.#size),
        this.#results.element,
      ),
      titledWindow('Link', 'link', this.#share.element, wall),
    );
  }

  #enter() {
    establishSecret();
    startAttending(this.#id);
    this.#isEntering = true;
    this.#attend('WISH_ENTER');
  }

  /** @param {string} wish */
  #attend(wish) {
    if (savedSecret()) this.#channel.ask('attend', { me: savedSecret(), name: savedName(), wish });
  }

  /** @param {Tournament} event */
  #onEvent(event) {
    if (isOver(event) && !this.#hasEnded) {
      this.#hasEnded = true;
      this.#results.refresh();
      this.#attend('WISH_UNSPECIFIED'); // For the final rank.
    }
    this.#draw();
  }

  /** @param {Place} place */
  #onPlace(place) {
    this.#place = place;
    if (place.standing) this.#isEntering = false;
    if (isAttending(this.#id) && !this.#isEntering && (place.displaced || !place.standing))
      stopAttending();
    if (place.match && isAttending(this.#id) && beginEventMatch(this.#id, place.match)) {
      announce('Your match is starting.');
      if (document.hidden) chime();
      return this.#app.returnTo(givenSeat(place.match, place.token), { replace: true });
    }
    this.#draw();
  }

  /** @param {Refusal} refusal */
  #onRefused(refusal) {
    if (refusal.retry) return;
    if (refusal.scope === 'SCOPE_CHANNEL') return this.#app.show(deadEnd(this.#app, refusal));
    this.#isEntering = false;
    showDialog('Sorry', [element('p', {}, explain(refusal))]);
  }

  #drawTime() {
    const event = this.#channel.state?.event;
    if (event) setText(this.#left, whatIsLeft(event, Date.now() + this.#serverAheadMs));
  }

  #draw() {
    const event = this.#channel.state?.event;
    if (!event) return;
    const place = this.#place;
    const own = place?.removed ? undefined : place?.standing;
    const isHere = isAttending(this.#id);
    const isKnown = place !== undefined || !savedSecret();
    const title = this.element.querySelector('h2 span');
    if (title) setText(title, titleOf(event));
    this.#app.setTitle(titleOf(event));
    setText(this.#terms, termsOf(event));
    this.#drawTime();
    const trouble = event.trouble && asSentence(`no match can start: ${event.trouble}`);
    setText(this.#status, trouble || (isKnown ? describePlace(event, place, isHere) : ''));
    this.#form.hidden = !isKnown || place?.standing !== undefined || !canEnter(event);
    this.#play.hidden = !own || isOver(event) || (isHere && !own.paused);
    setText(this.#play, own?.paused ? 'Play Again' : 'Play Here');
    this.#pause.hidden = !own || isOver(event) || !this.#play.hidden;
    const isListed = !own || event.standings.some(({ tag }) => tag === own.tag);
    this.#standings.show(isListed ? event.standings : [...event.standings, own], own?.tag);
    setText(this.#size, sizeOf(event));
    this.#organiser.show(event, place?.organiser === true);
    this.#share.showEvent(`${this.#app.link.pageUrl}#/event/${this.#id}`, canEnter(event));
  }
}
