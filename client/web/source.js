// The source of an uploaded program. It is fetched when first shown.
import { element, titledWindow } from './dom.js';

/** @import { Channel } from './channel.js' */
/** @import { SourcePiece } from './protocol.js' */

/** @param {string} bytes One character a byte. */
function numberedLines(bytes) {
  const text = new TextDecoder().decode(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)));
  return text
    .replace(/(?![\t\n])[\p{Cc}\p{Cf}]/gu, '?')
    .trimEnd()
    .split('\n')
    .map((line, at) => `${String(at + 1).padStart(6)}  ${line}`)
    .join('\n');
}

export class SourceView {
  #choice = element('select', { 'aria-label': 'File' });
  #text = element('pre', { tabindex: 0, role: 'region', 'aria-label': 'Text of the file' });
  element = titledWindow('Source', 'source', this.#choice, this.#text);
  /** @type {string[]} */
  #files = [];
  #channel;

  /** @param {Channel} channel */
  constructor(channel) {
    this.#channel = channel;
    this.element.hidden = true;
    this.#choice.addEventListener('change', () => this.#draw());
  }

  focus() {
    if (this.#files.length === 0) this.#channel.ask('read_source');
    this.#text.focus({ preventScroll: true });
    this.element.scrollIntoView({ block: 'nearest' });
  }

  /** @param {SourcePiece} piece */
  take({ file, offset, piece, size, name, files }) {
    this.#choice.hidden = files === 0;
    if (files === 0) this.#text.textContent = 'It was uploaded already assembled.';
    if (file >= files) return;
    if (offset === 0) this.#choice.append(new Option(name));
    this.#files[file] = (this.#files[file] ?? '') + atob(piece);
    const { length } = this.#files[file];
    this.#channel.ask('read_source', length < size ? { file, offset: length } : { file: file + 1 });
    if (file === this.#choice.selectedIndex) this.#draw();
  }

  #draw() {
    this.#text.textContent = numberedLines(this.#files[this.#choice.selectedIndex]);
  }
}
