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
 * Asks for a name before an action. It starts hidden.
 * @param {string} action
 */
export const nameForm = (action) =>
  element(
    'form',
    { hidden: '' },
    nameField(),
    element('div', { class: 'buttons' }, element('button', { class: 'push default' }, action)),
  );

/**
 * @param {{label: string, placeholder: string, action: string, value?: string}} words
 * @param {(typed: string) => void} onSubmit
 */
export function codeForm({ label, placeholder, action, value = '' }, onSubmit) {
  const field = element('input', {
    required: '',
    value,
    placeholder,
    autocapitalize: 'characters',
    autocomplete: 'off',
    spellcheck: 'false',
  });
  const form = element(
    'form',
    { class: 'code' },
    element('label', { class: 'field' }, label, field),
    element('button', { class: 'push' }, action),
  );
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    onSubmit(field.value);
  });
  return form;
}

/**
 * Takes an invite's code, or its whole link.
 * @param {App} app
 * @param {string} [value] A code to correct.
 */
export const inviteForm = (app, value) =>
  codeForm({ label: 'Invite code', placeholder: 'K7QX2M', action: 'Join', value }, (typed) =>
    app.go(`#/join/${typed.replace(/.*\/(join|event)\//i, '').replace(/[^0-9a-z]/gi, '')}`),
  );
