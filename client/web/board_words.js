// A board in words, for a screen reader.
import { isMark } from './cells.js';

/** @import { Layout, Position } from './cells.js' */

/** @param {string} text */
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/**
 * A game draws a mark in lower case to set it apart from that player's others.
 * @param {string} mark
 */
export const isFaded = (mark) => mark === 'x' || mark === 'o';

/** @param {string} mark */
function nameOfMark(mark) {
  if (isFaded(mark)) return `faded ${mark.toUpperCase()}`;
  return mark === '#' ? 'the computer' : mark || 'empty';
}

/**
 * @param {Layout} layout
 * @param {number} group
 */
const nameOfGroup = ({ description, cells }, group) =>
  `${description.group_name} ${cells.find((cell) => cell.group === group)?.keys[0]}`;

/**
 * As in "Square 5", or "Board 2, square 5".
 * @param {Layout} layout
 * @param {number} at
 */
export function nameOfCell(layout, at) {
  const { keys, group } = layout.cells[at];
  const kind = layout.description.cell_name;
  if (group === undefined) return capitalised(`${kind} ${keys.trim() || at + 1}`);
  return capitalised(`${nameOfGroup(layout, group)}, ${kind} ${keys.slice(1).trim()}`);
}

/**
 * @param {Position} position
 * @param {number} at
 */
export function describeCell({ layout, marks, groups, lastMove, winningLine }, at) {
  const { group } = layout.cells[at];
  const owner = group !== undefined && isMark(layout, groups[group]) && groups[group];
  return [
    nameOfCell(layout, at),
    nameOfMark(marks[at]),
    owner && `${layout.description.group_name} won by ${owner}`,
    lastMove.includes(at) && 'last move',
    winningLine.includes(group ?? at) && 'winning line',
  ]
    .filter(Boolean)
    .join(', ');
}

/**
 * Which groups have been won, and where the next move may go.
 * @param {Position | null} before
 * @param {Position} after
 */
function describeGroups(before, { layout, groups, keys }) {
  const won = groups.flatMap((mark, at) =>
    isMark(layout, mark) && mark !== before?.groups[at]
      ? `${mark} wins ${nameOfGroup(layout, at)}.`
      : [],
  );
  const open = new Set(layout.cells.flatMap(({ group }, at) => (keys[at] ? (group ?? []) : [])));
  const [first] = open;
  const where =
    open.size > 1 ? `any open ${layout.description.group_name}` : nameOfGroup(layout, first);
  return open.size > 0 ? [...won, `Play goes to ${where}.`] : won;
}

/**
 * @param {Position | null} before
 * @param {Position} after
 */
export function describeMoves(before, after) {
  const { layout, marks, lastMove } = after;
  const was = before?.marks ?? marks.map((mark, at) => (lastMove.includes(at) ? '' : mark));
  if (lastMove.length === 0 && marks.some((mark, at) => was[at] && !mark)) {
    const left = marks.flatMap((mark, at) => (mark ? `${nameOfMark(mark)} on ${at + 1}` : []));
    return `The board has ${left.join(', ') || 'no marks'}.`;
  }
  const changes = marks.flatMap((mark, at) =>
    mark === was[at] ? [] : `${nameOfCell(layout, at)}: ${nameOfMark(mark)}.`,
  );
  return [...changes, ...describeGroups(before, after)].join(' ');
}
