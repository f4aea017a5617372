// What the display's bytes look like, and what can be read from that. There are no rules here: the
// board is only what the program drew.
import { fits } from './cells.js';

/** @import { Layout } from './cells.js' */

const MOST_BYTES_SHOWN = 32 << 10;
const OPENING_BYTES = 4 << 10;
const LONGEST_LINE = 1024;
const TAB_COLUMNS = 8;
const RULE = /---[-+|]---[-+|]---/;

/**
 * The lines since the screen was last cleared, each as the offsets of the bytes in its columns.
 * @param {string} display
 */
export function layoutOf(display) {
  /** @type {(number | undefined)[][]} */
  const lines = [[]];
  let column = 0;
  const oldest = Math.max(display.length - MOST_BYTES_SHOWN, 0);
  for (let at = oldest + display.slice(oldest).lastIndexOf('\f') + 1; at < display.length; ++at) {
    const byte = display[at];
    if (byte === '\n') lines.push([]);
    if (byte === '\n' || byte === '\r') column = 0;
    else if (byte === '\b') column = Math.max(column - 1, 0);
    else if (byte === '\t') column += TAB_COLUMNS - (column % TAB_COLUMNS);
    else if (column < LONGEST_LINE) lines[lines.length - 1][column++] = at;
  }
  return lines;
}

/**
 * The same lines as text. Bytes that are not text become question marks.
 * @param {string} display
 */
export const linesOf = (display) =>
  layoutOf(display).map((offsets) =>
    Array.from(offsets, (at) => (at === undefined ? ' ' : display[at]))
      .join('')
      .replace(/[^ -~]/g, '?'),
  );

/**
 * @param {string[]} lines
 * @returns {string[][]} The nine characters in each grid that is drawn as classic's is.
 */
function gridsIn(lines) {
  const grids = [];
  for (let rule = 7; rule + 3 < lines.length; ++rule) {
    const left = lines[rule].search(RULE);
    if (left < 0 || lines[rule - 4].search(RULE) !== left) continue;
    const rows = [rule - 6, rule - 2, rule + 2].map((at) => lines[at].slice(left).padEnd(11));
    if (rows.every((row) => /^ . \| . \| . $/.test(row)))
      grids.push(rows.flatMap((row) => [row[1], row[5], row[9]]));
  }
  return grids;
}

/**
 * Only if a click is sure to play the square under it: the program's first board must have shown
 * nearly every number in its usual place.
 * @param {string} display
 */
export function hasUsualBoard(display) {
  const [first = []] = gridsIn(linesOf(display.slice(0, OPENING_BYTES).replaceAll('\f', '\n')));
  return first.filter((mark, at) => mark === String(at + 1)).length >= 8;
}

/**
 * For a game whose manifest has no board: the nine marks of the last board, with '' for a free square.
 * @param {string[]} lines
 * @returns {string[] | null} Null if there is no board.
 */
export function readBoard(lines) {
  const marks = gridsIn(lines).pop();
  return marks?.map((mark, at) => (mark === ' ' || mark === String(at + 1) ? '' : mark)) ?? null;
}

/**
 * What a step printed, apart from the board, the echo and the prompt.
 * @param {string} printed
 * @param {Layout} layout
 */
export function readRemark(printed, layout) {
  const isOfBoard = (/** @type {string} */ line) =>
    line.includes('|') ||
    line.startsWith('---') ||
    layout.description.picture.some((_, at) => fits(layout, at, line));
  return linesOf(printed)
    .slice(0, -1)
    .filter((line) => !isOfBoard(line) && line.trim().length > 1)
    .join(' ');
}

/**
 * @typedef {object} SoloScreen
 * @property {string} level
 * @property {boolean} playerCheats
 * @property {boolean} computerCheats
 * @property {string} scores Empty while they are hidden.
 * @property {string} message
 * @property {boolean} isOver
 */

/**
 * @param {string[]} lines
 * @returns {SoloScreen | null} Null unless it is the screen of solo.
 */
export function readSolo(lines) {
  const settings = /^Level: (\w+) +You cheat: (\w+) +I cheat: (\w+)$/.exec(lines[11] ?? '');
  if (!settings) return null;
  const scores = lines[12]?.startsWith('Wins: ') ? lines[12] : '';
  const message = lines[scores ? 13 : 12] ?? '';
  return {
    level: settings[1],
    playerCheats: settings[2] === 'on',
    computerCheats: settings[3] === 'on',
    scores,
    message: message.startsWith(' ') ? '' : message, // About's lines are centred.
    isOver: lines.some((line) => line.startsWith('Game over')),
  };
}
