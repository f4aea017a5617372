// What an invite's link shows. It first watches the match, which does not use the invite up, so as to
// promise only a seat that is there. Joining takes a click, since chat programs open links to preview
// them.
import { Channel } from './channel.js';
import { element, titledWindow } from './dom.js';
import { nameForm } from './forms.js';
import { deadEnd } from './notices.js';
import { describeClock, labelled } from './words.js';

/** @import { App } from './main.js' */
/** @import { Player, Refusal, State } from './protocol.js' */

export class Invitation {
  #offer = element('p', { role: 'status' }, 'Looking for that invite…');
  #terms = element('small');
  #form = nameForm('Join the Match');
  element = titledWindow(
    'An Invitation',
    'notice',
    element('img', { src: 'board.svg', alt: '' }),
    this.#offer,
    this.#terms,
    this.#form,
  );
  #app;
  #invite;
  #channel;

  /**
   * @param {App} app
   * @param {string} invite
   */
  constructor(app, invite) {
    this.#app = app;
    this.#invite = invite;
    this.#channel = new Channel(app.link, { watch: { match: invite, by_invite: true } }, '', {
      onState: (state) => this.#onState(state),
      onRefused: (refusal) => {
        // A match that cannot be watched, as when it has too many spectators, may still be joined.
        if (/INVITE|GUESSES/.test(refusal.code)) this.#refuse(refusal);
        else this.#offerSeat({ name: '', bot: false });
      },
    });
    this.#form.addEventListener('submit', (event) => {
      event.preventDefault();
      app.takeSeat('join', { invite }, { replace: true });
    });
  }

  close() {
    this.#channel.close();
  }

  /** @param {State} state */
  #onState({ phase, players }) {
    if (phase === 'PHASE_WAITING') return this.#offerSeat(players[0]);
    if (players.length < 2) {
      const message = 'that invite was called off, or has expired; ask for a new one';
      return this.#refuse({ code: 'ERROR_CODE_UNKNOWN_INVITE', message, match: '' });
    }
    const match = this.#channel.opened?.match ?? '';
    this.#refuse({ code: '', message: 'that invite has already been used', match });
  }

  /** @param {Pick<Player, 'name' | 'bot'>} host */
  #offerSeat({ name, bot }) {
    const { game, clock } = this.#channel.opened ?? {};
    const sentence = [labelled(name || 'Someone', bot), ' has kept a seat for you.'];
    if (this.#offer.textContent !== sentence.join(''))
      this.#offer.replaceChildren(element('bdi', {}, sentence[0]), sentence[1]);
    this.#terms.textContent = [game, clock && describeClock(clock)].filter(Boolean).join(' · ');
    this.#form.hidden = false;
  }

  /** @param {Pick<Refusal, 'code' | 'message' | 'match'>} refusal */
  #refuse(refusal) {
    this.#app.show(deadEnd(this.#app, refusal, undefined, this.#invite));
  }
}
