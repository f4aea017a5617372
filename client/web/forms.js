// The fields that more than one view asks people to fill in.
import { element } from './dom.js';
import { savedName, saveName } from './seats.js';

/** @import { App } from './main.js' */

const CLOCKS = [
  ['No clock', 0, 0],
  ['15 s + 1', 15, 1],
  ['1 min + 2', 60, 2],
  ['5 min', 300, 0],
];

export const clockChoice = () =>
  element('select', {}, ...CLOCKS.map(([label]) => new Option(String(label))));

/** @param {HTMLSelectElement} choice */
export function chosenClock({ selectedIndex }) {
  const [, seconds, increment] = CLOCKS[selectedIndex];
  return { initial_ms: 1000 * Number(seconds), increment_ms: 1000 * Number(increment) };
}

/** @param {() => void} [onEnter] */
export function nameField(onEnter) {
  const field = element('input', {
    maxlength: 32,
    placeholder: 'anonymous',
    autocomplete: 'nickname',
  });
  field.value = savedName();
  field.addEventListener('input', () => saveName(field.value));
  field.addEventListener(
    'keydown',
    ({ key, isComposing }) => key === 'Enter' && !isComposing && onEnter?.(),
  );
  return element('label', { class: 'field' }, 'Your name', field);
}

/**
 * Takes an invite's code, or its whole link.
 * @param {App} app
 * @param {string} [code] One to correct.
 */
export function inviteForm(app, code = '') {
  const field = element('input', {
    required: '',
    value: code,
    placeholder: 'K7QX2M',
    autocapitalize: 'characters',
    autocomplete: 'off',
    spellcheck: 'false',
  });
  const form = element(
    'form',
    { class: 'code' },
    element('label', { class: 'field' }, 'Invite code', field),
    element('button', { class: 'push' }, 'Join'),
  );
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    app.go(`#/join/${field.value.replace(/.*\/(join|event)\//i, '').replace(/[^0-9a-z]/gi, '')}`);
  });
  return form;
}
