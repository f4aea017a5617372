// The About box, with the two text effects of the Macintosh game.
import { showDialog } from './dialogs.js';
import { element } from './dom.js';

const FULL_POINTS = 12;
const FRAME_MS = 45;

/**
 * A line whose letters each take their size from `pointsAt`. Letters are read out as one text.
 * @param {string} text
 * @param {string} effect
 * @param {(frame: number, letter: number) => number} pointsAt
 */
function animatedLine(text, effect, pointsAt) {
  const letters = [...text].map((letter) => element('span', {}, letter));
  return {
    element: element('p', { class: effect, role: 'img', 'aria-label': text }, ...letters),
    /**
     * @param {number} frame
     * @returns {boolean} Whether every letter stands at its full size.
     */
    draw(frame) {
      const sizes = letters.map((_, at) => Math.max(pointsAt(frame, at), 0));
      letters.forEach((letter, at) => (letter.style.fontSize = `${sizes[at]}pt`));
      return sizes.every((points) => points === FULL_POINTS);
    },
  };
}

/**
 * GrowText: the whole line at 1 point, then 2, and so on.
 * @param {number} frame
 */
const grow = (frame) => Math.min(frame + 1, FULL_POINTS);

/**
 * SnakeText: once the first line has grown, a wave of sizes runs along the letters.
 * @param {number} frame
 * @param {number} letter
 */
function snake(frame, letter) {
  const CREST_POINTS = 18;
  const risen = 2 * (frame - FULL_POINTS - letter);
  return risen <= CREST_POINTS ? risen : Math.max(2 * CREST_POINTS - risen, FULL_POINTS);
}

export function showAbout() {
  const lines = [
    animatedLine('Tic-Tac-Toe for the LC-2', 'grow-text', grow),
    animatedLine('after Mike Scanlin, 1986', 'snake-text', snake),
  ];
  const dialog = showDialog('About', [
    element(
      'div',
      { class: 'icons' },
      element('img', { src: 'board.svg', alt: 'A board' }),
      element('img', { src: 'computer.svg', alt: 'The LC-2' }),
    ),
    ...lines.map((line) => line.element),
    element('p', {}, 'Every match runs on a 16-bit computer of its own. This page knows no rules.'),
  ]);
  let frame = matchMedia('(prefers-reduced-motion: reduce)').matches ? Infinity : 0;
  const drawNext = () => {
    const isStill = lines.map((line) => line.draw(frame)).every(Boolean);
    ++frame;
    if (!isStill && dialog.open) setTimeout(drawNext, FRAME_MS);
  };
  drawNext();
}
