// Reading a game's board from its display, as the game's manifest describes it. It is the twin of
// proto/board.cpp and proto/board_reader.cpp, and tests/data/board_cases.json holds both to the same
// answers. Cells are counted from 0.

/** @import { BoardDescription } from './protocol.js' */

/**
 * @typedef {object} Place Where a cell, or the mark of a group, is drawn.
 * @property {number} line Of the picture.
 * @property {number} column
 * @property {number} x In a grid with no gaps.
 * @property {number} y
 * @property {string} keys
 * @property {number} [group]
 *
 * @typedef {{description: BoardDescription, cells: Place[], groups: Place[]}} Layout
 *
 * @typedef {object} Position
 * @property {Layout} layout
 * @property {string[]} shown What each cell shows.
 * @property {string[]} marks The same, but empty for a cell that nobody has taken.
 * @property {string[]} keys What to press for each cell. Empty if it cannot be played.
 * @property {string[]} groups What each group shows.
 * @property {number[]} lastMove
 * @property {number[]} winningLine Of a board with groups, these are groups.
 */

const MOST_BYTES_READ = 128 << 10;
const DIRECTIONS = [
  [1, 0],
  [0, 1],
  [1, 1],
  [1, -1],
];

/**
 * A game may draw some of a player's marks in lower case.
 * @param {string} one
 * @param {string} other
 */
const areAlike = (one, other) => one.toUpperCase() === other.toUpperCase();

/**
 * @param {Layout} layout
 * @param {string} shown
 */
export const isMark = ({ description }, shown) =>
  [...description.marks].some((mark) => areAlike(mark, shown));

/**
 * @param {string} symbol
 * @param {string[]} picture
 * @returns {Place[]}
 */
function placesOf(symbol, picture) {
  const found = picture.flatMap((text, line) =>
    [...text].flatMap((each, column) => (each === symbol ? { line, column } : [])),
  );
  const lines = [...new Set(found.map(({ line }) => line))];
  const columns = [...new Set(found.map(({ column }) => column))].sort((a, b) => a - b);
  return found.map(({ line, column }) => ({
    line,
    column,
    x: columns.indexOf(column),
    y: lines.indexOf(line),
    keys: '',
  }));
}

/**
 * @param {BoardDescription} description As the server sends it: checked, and with its defaults.
 * @returns {Layout}
 */
export function layoutOfBoard(description) {
  const groups = placesOf('@', description.picture);
  const words = description.keys.split(' ').filter(Boolean);
  const firstKeys = [...new Set(words.map((keys) => keys[0]))].sort();
  const cells = placesOf('?', description.picture).map((place, at) => ({
    ...place,
    keys: words[at] ?? '',
    group: groups.length > 0 ? firstKeys.indexOf(words[at][0]) : undefined,
  }));
  cells.sort((a, b) => Number(a.keys > b.keys) - Number(a.keys < b.keys));
  return { description, cells, groups };
}

/**
 * Whether a line of the display looks like that line of the picture.
 * @param {Layout} layout
 * @param {number} line
 * @param {string} text
 */
export function fits({ description: { picture, playable } }, line, text) {
  const isAllowed = (/** @type {string} */ wanted, /** @type {number} */ at) =>
    wanted === '?'
      ? text[at] !== ' ' || playable.includes(' ')
      : wanted === text[at] || '@*'.includes(wanted);
  return text.length >= picture[line].length && [...picture[line]].every(isAllowed);
}

/**
 * The lines of each board that was printed.
 * @param {Layout} layout
 * @param {string} screen With no form feed.
 */
function boardsIn(layout, screen) {
  const boards = [];
  /** @type {string[]} */
  let lines = [];
  for (const text of screen.split('\n').slice(0, -1)) {
    if (!fits(layout, lines.length, text) && /[a-z0-9]/i.test(text)) lines = [];
    if (fits(layout, lines.length, text)) lines.push(text);
    if (lines.length === layout.description.picture.length) boards.push(lines.splice(0));
  }
  return boards;
}

/**
 * @param {Place[]} places
 * @param {string[]} lines
 */
const shownAt = (places, lines) =>
  places.map(({ line, column }) => lines[line][column].replace(/[^ -~]/, '?'));

/**
 * The cells that got a new mark when the marks last changed.
 * @param {Layout} layout
 * @param {string[][]} boards
 */
function lastMoveIn(layout, boards) {
  for (let at = boards.length - 1; at > 0; --at) {
    const [before, after] = [boards[at - 1], boards[at]].map((each) => shownAt(layout.cells, each));
    const changed = [...after.keys()].filter((cell) => !areAlike(before[cell], after[cell]));
    const marked = changed.filter((cell) => isMark(layout, after[cell]));
    if (marked.length > 0 || changed.some((cell) => isMark(layout, before[cell]))) return marked;
  }
  return [];
}

/**
 * @param {Layout} layout
 * @param {Place[]} places
 * @param {string[]} shown
 */
function winningLineIn(layout, places, shown) {
  const byPlace = new Map(places.map(({ x, y }, at) => [`${x},${y}`, at]));
  const steps = [...Array(layout.description.line_length).keys()];
  const lines = places.flatMap(({ x, y }) =>
    DIRECTIONS.map(([across, down]) =>
      steps.map((step) => byPlace.get(`${x + step * across},${y + step * down}`) ?? -1),
    ),
  );
  const isWon = (/** @type {number[]} */ line) =>
    line.every((at) => at >= 0 && isMark(layout, shown[at]) && areAlike(shown[at], shown[line[0]]));
  return [...new Set(lines.filter(isWon).flat())].sort((a, b) => a - b);
}

/**
 * @param {Layout} layout
 * @param {string} display
 * @returns {Position | null} Null before the first board.
 */
export function readPosition(layout, display) {
  const text = display.slice(-MOST_BYTES_READ).replaceAll('\r', '');
  const boards = text.split('\f').flatMap((screen) => boardsIn(layout, screen));
  const latest = boards.at(-1);
  if (!latest) return null;
  const { playable, first_key_prompt: prompt } = layout.description;
  const lastLine = text.slice(Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\f')) + 1);
  const keysSkipped = lastLine.toLowerCase().includes(prompt.toLowerCase()) ? 0 : 1;
  const shown = shownAt(layout.cells, latest);
  const groups = shownAt(layout.groups, latest);
  return {
    layout,
    shown,
    marks: shown.map((each) => (isMark(layout, each) ? each : '')),
    keys: shown.map((each, at) =>
      playable.includes(each) ? layout.cells[at].keys.slice(keysSkipped) || each : '',
    ),
    groups,
    lastMove: lastMoveIn(layout, boards),
    winningLine:
      groups.length > 0
        ? winningLineIn(layout, layout.groups, groups)
        : winningLineIn(layout, layout.cells, shown),
  };
}

const USUAL = layoutOfBoard({
  picture: Array(3).fill(' ? | ? | ?'),
  keys: '1 2 3 4 5 6 7 8 9',
  first_key_prompt: '',
  playable: '123456789',
  marks: 'XO#',
  line_length: 3,
  cell_name: 'square',
  group_name: 'board',
});

/**
 * For a game whose manifest has no board, but which draws one as classic does. Any square may be
 * pressed, since such a game may let a taken one be played.
 * @param {string[]} marks
 * @returns {Position}
 */
export function usualPosition(marks) {
  const keys = USUAL.cells.map((cell) => cell.keys);
  const shown = marks.map((mark, at) => mark || keys[at]);
  return { layout: USUAL, shown, marks, keys, groups: [], lastMove: [], winningLine: [] };
}
