// Who this browser's user is here: their record and matches, and carrying those to another device.
import { setAddress } from './address.js';
import { ask } from './ask.js';
import { stopAttending } from './attendance.js';
import { showDialog, showFailure } from './dialogs.js';
import { button, element, setText, tagged, titledWindow } from './dom.js';
import { codeForm } from './forms.js';
import { replaceSecret, savedSecret } from './identity.js';
import { letterOf } from './protocol.js';
import { saveName } from './seats.js';
import { ShareLink } from './share.js';
import { describeRecord } from './view.js';
import { labelled } from './words.js';

/** @import { App, View } from './main.js' */
/** @import { MatchSummary } from './protocol.js' */

const PAGE_SIZE = 20;

/** @param {MatchSummary} match */
function rowFor(match) {
  const { own_seat: seat = 'SEAT_X', outcome, phase } = match;
  const [name, isBot, tag] =
    seat === 'SEAT_X'
      ? [match.o_name, match.o_bot, match.o_tag]
      : [match.x_name, match.x_bot, match.x_tag];
  const results = {
    RESULT_DRAW: 'drawn',
    RESULT_NONE: 'no result',
    [`RESULT_${letterOf(seat)}`]: 'won',
  };
  const result = outcome
    ? (results[outcome.result] ?? 'lost')
    : phase.slice('PHASE_'.length).toLowerCase();
  const day = new Date(Number(match.created_unix_ms)).toLocaleDateString(undefined, {
    dateStyle: 'medium',
  });
  const who =
    name || tag ? tagged(`v ${labelled(name, isBot)}`, tag) : element('span', {}, match.game);
  const details = element('small', {}, [match.game, result, day].join(' · '));
  return element('li', {}, element('a', { href: `#/match/${match.match}` }, who, details));
}

/**
 * @param {App} app
 * @param {string} secret
 */
function become(app, secret) {
  replaceSecret(secret);
  stopAttending();
  app.go('#/me', { replace: true });
}

/**
 * What a link from another device shows. Using its code takes a click, since chat programs open links
 * to preview them, and since the link may be someone else's.
 * @param {App} app
 * @param {string} code
 * @returns {View}
 */
export function handover(app, code) {
  setAddress('#/me', true); // The code is a secret, so it is kept out of the history.
  const use = async () => {
    const { secret } = await ask(app.link, { use_code: { code } });
    const { record } = await ask(app.link, { read_record: { me: secret?.me } });
    if (record?.name) saveName(record.name);
    become(app, secret?.me ?? '');
  };
  return {
    element: titledWindow(
      'Another Device',
      'notice',
      element(
        'p',
        {},
        'This link makes you the person who made it, with their matches and events. Use it only if you made it yourself.',
      ),
      savedSecret() &&
        element('p', {}, element('b', {}, 'It replaces who you are now in this browser.')),
      element(
        'div',
        { class: 'buttons' },
        button('That Is Me', () => use().catch(showFailure('Sorry')), { class: 'push default' }),
        button('Cancel', () => app.go('#/')),
      ),
    ),
  };
}

export class Me {
  #who = element('p', { class: 'status' }, 'The server will remember you once you have played.');
  #record = element('p', { class: 'scores' });
  #list = element('ul', { class: 'matches' });
  #more = button('Earlier Matches', () => this.#addPage().catch(showFailure('Sorry')), {
    hidden: '',
  });
  #pageToken = '';
  #app;

  /** @param {App} app */
  constructor(app) {
    this.#app = app;
    const isKnown = savedSecret() !== '';
    const buttons = element(
      'div',
      { class: 'buttons' },
      isKnown && button('Use Another Device…', () => this.#showLink().catch(showFailure('Sorry'))),
      isKnown && button('Start Afresh…', () => this.#confirmForgetting()),
      button('Lobby', () => app.go('#/')),
    );
    this.element = element(
      'div',
      { class: 'stack me' },
      titledWindow('Me', 'person', this.#who, this.#record, buttons, this.#codeForm()),
      isKnown &&
        titledWindow(
          'My Matches',
          'list results',
          this.#list,
          element('div', { class: 'buttons' }, this.#more),
        ),
    );
    if (isKnown) Promise.all([this.#showRecord(), this.#addPage()]).catch(showFailure('Sorry'));
  }

  #codeForm() {
    return codeForm(
      { label: 'Code', placeholder: 'From your other device', action: 'Use' },
      (typed) => this.#app.show(handover(this.#app, typed.replace(/.*\/me\//i, '').slice(0, 100))),
    );
  }

  async #showRecord() {
    const { record } = await ask(this.#app.link, { read_record: { me: savedSecret() } });
    if (!record?.tag) return;
    this.#who.replaceChildren(tagged(labelled(record.name), record.tag));
    setText(this.#record, describeRecord(record));
  }

  async #addPage() {
    this.#more.hidden = true;
    const request = { me: savedSecret(), page_size: PAGE_SIZE, page_token: this.#pageToken };
    const { match_list: page } = await ask(this.#app.link, { list_mine: request });
    this.#list.append(...(page?.matches ?? []).map(rowFor));
    this.#pageToken = page?.next_page_token ?? '';
    this.#more.hidden = this.#pageToken === '';
    if (this.#list.childElementCount === 0 && this.#more.hidden)
      this.#list.append(element('li', { class: 'empty' }, 'None yet.'));
  }

  async #showLink() {
    const { link } = this.#app;
    const code = (await ask(link, { make_code: { me: savedSecret() } })).code?.code ?? '';
    const share = new ShareLink();
    share.showWithCode(
      'Open this on your other device',
      `${link.pageUrl}#/me/${code.replaceAll('-', '')}`,
    );
    showDialog('Use Another Device', [
      share.element,
      element('p', {}, 'Or type the code ', element('b', { class: 'unbroken' }, code)),
      element('p', {}, 'It works once, for ten minutes. Whoever uses it becomes you.'),
    ]);
  }

  #confirmForgetting() {
    showDialog(
      'Start Afresh?',
      [
        element(
          'p',
          {},
          'This browser will lose your list of matches, and any events that you run.',
        ),
      ],
      [['Cancel'], ['Start Afresh', () => become(this.#app, '')]],
    );
  }
}
