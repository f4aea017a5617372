// The views that stand in for a match: an invitation, and a link that leads nowhere.
import { button, element, titledWindow } from './dom.js';
import { nameField } from './lobby.js';
import { keepSeat, releaseOwnSeat } from './seats.js';
import { uploadWindow } from './upload.js';
import { asSentence } from './view.js';
import { withoutCommand } from './words.js';

/** @import { App, View } from './main.js' */
/** @import { Refusal } from './protocol.js' */
/** @import { SavedSeat } from './seats.js' */

/**
 * Joining takes a click, since chat programs open links to preview them.
 * @param {App} app
 * @param {string} invite
 * @returns {View}
 */
export function invitation(app, invite) {
  const form = element(
    'form',
    {},
    element('img', { src: 'board.svg', alt: '' }),
    element('p', {}, 'Someone has kept a seat for you.'),
    nameField(),
    element(
      'div',
      { class: 'buttons' },
      element('button', { class: 'push default' }, 'Join the Match'),
    ),
  );
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    app.takeSeat('join', { invite }, { replace: true });
  });
  return { element: titledWindow('An Invitation', 'notice', form) };
}

/**
 * @param {App} app
 * @param {string} messages The assembler's.
 * @returns {View}
 */
function badProgram(app, messages) {
  const errors = element('pre', { role: 'alert', tabindex: 0 }, messages);
  const lobby = element(
    'div',
    { class: 'buttons' },
    button('Lobby', () => app.go('#/')),
  );
  const windows = [
    titledWindow('That Cannot Be Hosted', 'source', errors, lobby),
    uploadWindow(app),
  ];
  return { element: element('div', { class: 'stack' }, ...windows) };
}

/** @param {App} app */
export function brokenLink(app) {
  const message = 'that link is cut short, and names no match; ask for it again';
  return deadEnd(app, { code: '', message, match: '' });
}

/**
 * @param {App} app
 * @param {Pick<Refusal, 'code' | 'message' | 'match'>} refusal
 * @param {SavedSeat} [seat] The one that was refused.
 * @returns {View}
 */
export function deadEnd(app, { code, message, match }, seat) {
  if (seat) releaseOwnSeat();
  if (code === 'ERROR_CODE_BAD_PROGRAM') return badProgram(app, message);
  const isRecoverable = code === 'ERROR_CODE_SEAT_RESUMED' || code === 'ERROR_CODE_BAD_OFFSET';
  const watchable = match || (isRecoverable && seat?.match);
  const buttons = [
    watchable
      ? button('Watch This Match', () => app.go(`#/${match ? 'match' : 'watch'}/${watchable}`))
      : button('Watch a Match', () => app.go('#/watch')),
    button('Start a Game', () => app.go('#/')),
  ];
  if (isRecoverable && seat) {
    buttons.unshift(
      button('Take My Seat Back', () => {
        keepSeat(seat);
        app.go(`#/match/${seat.match}`);
      }),
    );
  }
  buttons[0].classList.add('default');
  return {
    element: titledWindow(
      'Sorry',
      'notice',
      element('p', { role: 'alert' }, withoutCommand(asSentence(message))),
      element('div', { class: 'buttons' }, ...buttons),
    ),
  };
}
