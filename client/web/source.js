// The source of an uploaded program. It is fetched when first needed.
import { element, titledWindow } from './dom.js';
import { PlaceFinder } from './places.js';

/** @import { Channel } from './channel.js' */
/** @import { SourcePiece } from './protocol.js' */

/** @param {string} bytes One character a byte. */
function linesOf(bytes) {
  const text = new TextDecoder().decode(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)));
  return text
    .replace(/(?![\t\n])[\p{Cc}\p{Cf}]/gu, '?')
    .trimEnd()
    .split('\n');
}

export class SourceView {
  #choice = element('select', { 'aria-label': 'File' });
  #text = element('pre', { tabindex: 0, role: 'region', 'aria-label': 'Text of the file' });
  element = titledWindow('Source', 'source', this.#choice, this.#text);
  /** @type {string[]} */
  #files = [];
  /** @type {PlaceFinder | undefined} Once every file has come. */
  #places;
  #isAskedFor = false;
  #channel;
  #onFetched;

  /**
   * @param {Channel} channel
   * @param {() => void} onFetched
   */
  constructor(channel, onFetched) {
    this.#channel = channel;
    this.#onFetched = onFetched;
    this.element.hidden = true;
    this.#choice.addEventListener('change', () => this.#draw());
  }

  /** @param {string} place As in LOOP+3. It has no line until the source has been fetched. */
  lineAt(place) {
    this.#fetch();
    return this.#places?.lineAt(place);
  }

  focus() {
    this.#fetch();
    this.#text.focus({ preventScroll: true });
    this.element.scrollIntoView({ block: 'nearest' });
  }

  /** @param {SourcePiece} piece */
  take({ file, offset, piece, size, name, files }) {
    this.#choice.hidden = files === 0;
    if (files === 0) this.#text.textContent = 'It was uploaded already assembled.';
    if (file >= files) {
      const names = [...this.#choice.options].map(({ value }) => value);
      this.#places = new PlaceFinder(
        new Map(names.map((each, at) => [each, linesOf(this.#files[at])])),
      );
      return this.#onFetched();
    }
    if (offset === 0) this.#choice.append(new Option(name, name));
    this.#files[file] = (this.#files[file] ?? '') + atob(piece);
    const { length } = this.#files[file];
    this.#channel.ask('read_source', length < size ? { file, offset: length } : { file: file + 1 });
    if (file === this.#choice.selectedIndex) this.#draw();
  }

  #fetch() {
    if (!this.#isAskedFor) this.#channel.ask('read_source');
    this.#isAskedFor = true;
  }

  #draw() {
    this.#text.textContent = linesOf(this.#files[this.#choice.selectedIndex])
      .map((line, at) => `${String(at + 1).padStart(6)}  ${line}`)
      .join('\n');
  }
}
