// The views that stand in for a match that cannot be shown.
import { diagnostics } from './diagnostics.js';
import { button, element, titledWindow } from './dom.js';
import { inviteForm } from './forms.js';
import { releaseOwnSeat } from './seats.js';
import { uploadWindow } from './upload.js';
import { asSentence } from './view.js';
import { withoutCommand } from './words.js';

/** @import { App, View } from './main.js' */
/** @import { Refusal } from './protocol.js' */
/** @import { SavedSeat } from './seats.js' */

/**
 * @param {App} app
 * @param {string} messages The assembler's.
 * @returns {View}
 */
function badProgram(app, messages) {
  const errors = element('div', { role: 'alert' }, diagnostics(messages));
  const lobby = element(
    'div',
    { class: 'buttons' },
    button('Lobby', () => app.go('#/')),
  );
  const windows = [
    titledWindow('That Cannot Be Hosted', 'errors', errors, lobby),
    uploadWindow(app),
  ];
  return { element: element('div', { class: 'stack' }, ...windows) };
}

/**
 * @param {App} app
 * @param {string} [subject]
 */
export function brokenLink(app, subject = 'match') {
  const message = `that link is cut short, and names no ${subject}; ask for it again`;
  return deadEnd(app, { code: '', message, match: '' });
}

/**
 * @param {App} app
 * @param {Pick<Refusal, 'code' | 'message' | 'match'>} refusal
 * @param {SavedSeat} [seat] The one that was refused.
 * @param {string} [invite] The one that was refused.
 * @returns {View}
 */
export function deadEnd(app, { code, message, match }, seat, invite = seat?.invite) {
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
    buttons.unshift(button('Take My Seat Back', () => app.returnTo(seat)));
  }
  const mayBeMistyped = code === 'ERROR_CODE_UNKNOWN_INVITE';
  if (!mayBeMistyped) buttons[0].classList.add('default');
  return {
    element: titledWindow(
      'Sorry',
      'notice',
      element('p', { role: 'alert' }, withoutCommand(asSentence(message))),
      mayBeMistyped && inviteForm(app, invite),
      element('div', { class: 'buttons' }, ...buttons),
    ),
  };
}
