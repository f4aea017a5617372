// A link as a QR code, for the phone across the table. qrcode.js, a library, works out the pattern.
import { element } from './dom.js';

/**
 * @typedef {object} Pattern
 * @property {(text: string) => void} addData
 * @property {() => void} make
 * @property {() => number} getModuleCount
 * @property {(row: number, column: number) => boolean} isDark
 */

const QUIET_MODULES = 4; // The blank margin that readers need.
const SMALLEST_THAT_FITS = 0;

/** @param {string} url */
export function qrCodeOf(url) {
  /** @type {Pattern} */
  const pattern = Reflect.get(window, 'qrcode')(SMALLEST_THAT_FITS, 'M');
  pattern.addData(url);
  pattern.make();
  const count = pattern.getModuleCount();
  const side = count + 2 * QUIET_MODULES;
  const canvas = element('canvas', {
    class: 'qr',
    role: 'img',
    'aria-label': 'The link as a QR code',
    width: side,
    height: side,
  });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  for (let at = 0; at < count * count; ++at) {
    const [row, column] = [Math.floor(at / count), at % count];
    if (pattern.isDark(row, column))
      pen.fillRect(QUIET_MODULES + column, QUIET_MODULES + row, 1, 1);
  }
  return canvas;
}
