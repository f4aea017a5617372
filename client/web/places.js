// Finds the line of an upload's source from a place such as LOOP+3, by counting instructions on from
// the label. It does not work out the size of a string or block, so it cannot count past one.
import { pathOfInclude } from './bundle.js';

/** @import { SourceLine } from './protocol.js' */

const MOST_INCLUDES = 256;
const LONGEST_LABEL = 32; // The server cuts them to this.
const TOKEN = /"(?:\\.|[^"\\])*"?|(?:;|\/\/).*|[^\s,:;"]+/g;
const ONE_WORD =
  /^(ADD|AND|NOT|LEA|LD[IR]?|ST[IR]?|BR([NZP]{0,3}|LT|EQ|GT|LE|NE|GE|NOP)|NOP|JMPR?|JSRR?|RET|RTI|TRAP|GETC|OUT|PUTC|PUTSP?|IN|HALT|\.FILL)$/i;

/** @param {string} token */
const isKeyword = (token) => ONE_WORD.test(token) || token.startsWith('.');

export class PlaceFinder {
  /** @type {(SourceLine | null)[]} One for each word, or null for data of any size. */
  #statements = [];
  /** @type {Map<string, number>} Indexes of those, by label. The origin's is empty. */
  #labels = new Map([['', 0]]);
  #includes = 0;
  #files;

  /** @param {Map<string, string[]>} files Their lines by name, the outermost first. */
  constructor(files) {
    this.#files = files;
    const [outermost] = files.keys();
    this.#read(outermost);
  }

  /** @param {string} place */
  lineAt(place) {
    const [label, offset] = place.split('+');
    const first = this.#labels.get(label);
    if (first === undefined) return undefined;
    const passed = this.#statements.slice(first, first + Number(offset));
    return passed.includes(null)
      ? undefined
      : (this.#statements[first + Number(offset)] ?? undefined);
  }

  /** @param {string} file */
  #read(file) {
    const lines = this.#files.get(file);
    if (!lines || ++this.#includes > MOST_INCLUDES) return void this.#statements.push(null);
    lines.forEach((text, at) => {
      const tokens = text.match(TOKEN)?.filter((token) => !/^(;|\/\/)/.test(token)) ?? [];
      const label = tokens[0]?.slice(0, LONGEST_LABEL);
      if (label && !isKeyword(label) && !this.#labels.has(label))
        this.#labels.set(label, this.#statements.length);
      const line = { file, number: at + 1, text: text.trim().replace(/\s+/g, ' ') };
      tokens.forEach((token, index) => this.#take(token, tokens[index + 1] ?? '', line));
    });
  }

  /**
   * @param {string} token
   * @param {string} next
   * @param {SourceLine} line
   */
  #take(token, next, line) {
    if (ONE_WORD.test(token)) {
      this.#statements.push(line);
    } else if (/^\.INCLUDE$/i.test(token)) {
      const name = next.slice(1, -1);
      const beside = pathOfInclude(line.file, name);
      this.#read(this.#files.has(beside) ? beside : name);
    } else if (token.startsWith('.') && !/^\.ORIG$/i.test(token)) {
      this.#statements.push(null);
    }
  }
}
