// Building the page. Text only ever becomes a text node, so nothing that people wrote is markup.

/** @typedef {Node | string | false | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children.flatMap((child) => child || []));
  return made;
}

/**
 * @param {string} label
 * @param {() => void} onClick
 * @param {Record<string, string | number>} [attributes]
 */
export function button(label, onClick, attributes = {}) {
  const made = element('button', { type: 'button', class: 'push', ...attributes }, label);
  made.addEventListener('click', onClick);
  return made;
}

/**
 * @param {string} title
 * @param {string} kind
 * @param {Child[]} children
 */
export function titledWindow(title, kind, ...children) {
  return element(
    'section',
    { class: `window ${kind}`, 'aria-label': title },
    element('h2', { tabindex: -1 }, element('span', {}, title)),
    element('div', { class: 'content' }, ...children),
  );
}

/**
 * A name with its tag. The name is set apart, so that its writing direction cannot disturb the rest.
 * @param {string} name
 * @param {string} [tag]
 */
export const tagged = (name, tag) =>
  element(
    'span',
    {},
    element('bdi', {}, name),
    tag && element('span', { class: 'tag' }, ` #${tag}`),
  );

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * Leaves the same text alone, so that a selection or a screen reader's place survives.
 * @param {Node} node
 * @param {string} text
 */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/**
 * Says it to a screen reader.
 * @param {string} text
 */
export function announce(text) {
  const MOST_KEPT = 5;
  const announcer = byId('announcer');
  announcer.append(element('p', {}, text));
  if (announcer.childElementCount > MOST_KEPT) announcer.firstElementChild?.remove();
}
