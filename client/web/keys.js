// What stands between a player's keys and the machine: each arrives once, or they are told why not.
import { showAbout } from './about.js';
import { MOST_KEYS_TYPED_AHEAD } from './channel.js';
import { showDialog } from './dialogs.js';
import { element } from './dom.js';

/** @import { Channel } from './channel.js' */

/**
 * @param {Channel} channel
 * @param {string} keys
 * @returns {string} Empty if there is nothing against them.
 */
export function objectionTo(channel, keys) {
  if (!channel.holdsKeyboard) return channel.own ? 'It is not your turn.' : 'You are watching.';
  // Behind a stalled key, they would be played blind.
  if (channel.pendingKey && channel.isStalled) return 'Your last move is still on its way.';
  if ([...keys].some((key) => key > '~'))
    return 'The LC-2’s keyboard has only ASCII characters, so none of that was sent.';
  return keys.length > channel.roomForKeys
    ? `At most ${MOST_KEYS_TYPED_AHEAD} keys can wait to be played, so none of those was sent.`
    : '';
}

/**
 * The character that a key press gives the LC-2, wherever on the page it was typed.
 * @param {KeyboardEvent} event
 * @param {boolean} hasBoard Then Enter, Space and Backspace belong to the page, and Caps Lock does
 *   not matter, unless the focus is on the display.
 * @returns {string} Empty if it gives none.
 */
export function characterOf({ key, target }, hasBoard) {
  const control = { Enter: '\n', Backspace: '\b', ' ': ' ' }[key];
  const isAt = (/** @type {string} */ selector) =>
    target instanceof Element && target.matches(selector);
  const isTyping = !hasBoard || isAt('.terminal pre');
  if (control) return isTyping && (key === 'Backspace' || !isAt('button, a')) ? control : '';
  if (key.length !== 1) return '';
  return isTyping ? key : key.toLowerCase();
}

/** @param {() => void} resign */
export function confirmResigning(resign) {
  showDialog(
    'Resign?',
    [element('p', {}, 'This ends the match.')],
    [['Play On'], ['Resign', resign]],
  );
}

/**
 * Asks first if they would give the match up.
 * @param {Channel} channel
 * @param {string} keys
 * @param {boolean} isSolo
 */
export function press(channel, keys, isSolo) {
  const send = () => channel.press(keys);
  // A server of version 0.1 does not say which they are.
  const quitKeys = atob(channel.opened?.quit_keys ?? btoa('qQ'));
  const isQuitting = [...keys].some((key) => quitKeys.includes(key));
  if (isQuitting && isSolo) {
    const text = element('p', {}, 'This ends the sitting, and its scores.');
    showDialog('Quit?', [text], [['Quit', send], ['Cancel']]);
  } else if (isQuitting && channel.state?.players.length === 2) {
    confirmResigning(send);
  } else {
    if (isSolo && keys === 'a') showAbout();
    send();
  }
}
