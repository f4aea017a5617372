// The LC-2's own display and keyboard, with which any program can be played.
import { element, setText, titledWindow } from './dom.js';

export class Terminal {
  #text = element('pre', { tabindex: 0, role: 'region', 'aria-label': 'What the LC-2 printed' });
  #field = element('input', { autocapitalize: 'off', autocomplete: 'off', spellcheck: 'false' });
  #keyboard = element('label', { class: 'keyboard' }, 'Keyboard', this.#field);
  element = titledWindow('LC-2 Display', 'terminal', this.#text, this.#keyboard);

  /** @param {(key: string) => void} press */
  constructor(press) {
    // Phones report characters only as input.
    this.#field.addEventListener('input', () => {
      for (const key of this.#field.value) if (key <= '~') press(key);
      this.#field.value = '';
    });
    this.#field.addEventListener('keydown', (event) => {
      if (event.key === 'Enter') press('\n');
      if (event.key === 'Backspace') press('\b');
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
