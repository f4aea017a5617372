// Modal dialogs with centred text. The first button is the outlined default.
import { button, element } from './dom.js';

/** @import { Child } from './dom.js' */

/** @typedef {[label: string, choose?: () => void]} Choice */

/** @type {HTMLDialogElement | null} */
let shown = null;

export const isDialogOpen = () => shown?.open === true;
export const closeDialog = () => shown?.close();

/**
 * Gives a handler for a promise that may be rejected with an Error.
 * @param {string} title
 */
export const showFailure = (title) => (/** @type {Error} */ error) =>
  void showDialog(title, [element('p', {}, error.message)]);

/**
 * Replaces any other. Escape closes it and chooses nothing.
 * @param {string} title
 * @param {Child[]} content
 * @param {Choice[]} [choices]
 */
export function showDialog(title, content, choices = [['OK']]) {
  closeDialog();
  const buttons = choices.map(([label, choose], at) =>
    button(
      label,
      () => {
        dialog.close();
        choose?.();
      },
      at === 0 ? { class: 'push default', autofocus: '' } : {},
    ),
  );
  const dialog = element(
    'dialog',
    { 'aria-label': title, 'aria-describedby': 'dialog-text' },
    element('h2', {}, title),
    element('div', { id: 'dialog-text' }, ...content),
    element('div', { class: 'buttons' }, ...buttons),
  );
  dialog.addEventListener('close', () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return (shown = dialog);
}
