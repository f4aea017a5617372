// The LC-2's own display and keyboard, with which any program can be played.
import { element, setText, titledWindow } from './dom.js';

/**
 * Characters lie in the order of reading, so halving finds the one at a point.
 * @param {Node} node A text node.
 * @param {{clientX: number, clientY: number}} point
 * @returns {number | undefined}
 */
function characterAt(node, { clientX: x, clientY: y }) {
  const visible = [...(node.textContent ?? '').matchAll(/./g)].map(({ index }) => index ?? 0);
  const range = new Range();
  for (let [low, high] = [0, visible.length]; low < high;) {
    const middle = (low + high) >> 1;
    range.setStart(node, visible[middle]);
    range.setEnd(node, visible[middle] + 1);
    const { top, bottom, left, right } = range.getBoundingClientRect();
    if (y > bottom || (y >= top && x > right)) low = middle + 1;
    else if (y < top || x < left) high = middle;
    else return visible[middle];
  }
  return undefined;
}

export class Terminal {
  #text = element('pre', { tabindex: 0, role: 'region', 'aria-label': 'What the LC-2 printed' });
  #field = element('input', { autocapitalize: 'off', autocomplete: 'off', spellcheck: 'false' });
  #keyboard = element('label', { class: 'keyboard' }, 'Keyboard', this.#field);
  element = titledWindow('LC-2 Display', 'terminal', this.#text, this.#keyboard);

  /**
   * @param {(keys: string) => void} press
   * @param {(line: number, column: number) => void} pick A character has been clicked.
   */
  constructor(press, pick) {
    this.#text.addEventListener('click', (event) => {
      const node = this.#text.firstChild;
      const at =
        node && getSelection()?.isCollapsed !== false ? characterAt(node, event) : undefined;
      const lines = node?.textContent?.slice(0, at).split('\n');
      if (lines && at !== undefined) pick(lines.length - 1, lines[lines.length - 1].length);
    });
    const send = () => {
      const keys = this.#field.value;
      this.#field.value = '';
      if (keys) press(keys);
    };
    // Phones report characters only as input. An input method repeats them until it has finished.
    this.#field.addEventListener('input', (event) => {
      if (!(event instanceof InputEvent && event.isComposing)) send();
    });
    this.#field.addEventListener('compositionend', send);
    this.#field.addEventListener('paste', (event) => {
      event.preventDefault(); // The field would drop the ends of lines.
      press((event.clipboardData?.getData('text') ?? '').replace(/\r\n?/g, '\n'));
    });
    this.#field.addEventListener('keydown', ({ key, isComposing }) => {
      if (key === 'Enter' && !isComposing) press('\n');
      if (key === 'Backspace' && !isComposing) press('\b');
    });
    this.#keyboard.hidden = true;
  }

  /**
   * @param {string[]} lines
   * @param {boolean} hasKeyboard
   * @param {boolean} takesKeys
   */
  show(lines, hasKeyboard, takesKeys) {
    const text = lines.join('\n');
    this.#keyboard.hidden = !hasKeyboard;
    this.#field.placeholder = takesKeys ? 'type a key' : 'not your turn';
    this.#text.classList.toggle('prompting', takesKeys);
    if (this.#text.textContent === text) return;
    setText(this.#text, text);
    this.#text.scrollTop = this.#text.scrollHeight;
  }

  focus() {
    this.#field.focus();
  }
}
