// The protocol's values as sentences.

/** @import { Clock, Outcome } from './protocol.js' */

/**
 * The server's advice after a semicolon may name a command, which is no use in a browser.
 * @param {string} sentence
 */
export const withoutCommand = (sentence) => sentence.replace(/; [^;]*'ttt .*$/, '.');

/**
 * A name as it is shown.
 * @param {string} name
 * @param {boolean} [isBot]
 */
export const labelled = (name, isBot) => `${name || 'anonymous'}${isBot ? ' [bot]' : ''}`;

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

/** @param {number} word */
export const hex = (word) => `x${word.toString(16).toUpperCase().padStart(4, '0')}`;

/** @param {number} key */
export const nameOfKey = (key) =>
  key > 32 && key < 127
    ? String.fromCharCode(key)
    : ({ 10: 'Enter', 32: 'Space' }[key] ?? `#${key}`);

/** @param {Outcome} outcome */
export const shortResult = ({ result }) =>
  ({ RESULT_X: 'X won', RESULT_O: 'O won', RESULT_DRAW: 'drawn' })[result] ?? 'ended';

/** @param {Clock} clock */
export const describeClock = ({ initial_ms: initial, increment_ms: more }) =>
  `${initial / 1000} s${more > 0 ? ` + ${more / 1000}` : ''}`;
