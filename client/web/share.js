// The link to send to a friend, or to spectators.
import { announce, button, element, setText } from './dom.js';

export class ShareLink {
  #caption = element('span');
  #field = element('input', { readonly: '' });
  #copy = button('Copy', () => this.#copyLink());
  element = element(
    'div',
    { class: 'share' },
    element('label', {}, this.#caption, this.#field),
    this.#copy,
  );

  /**
   * @param {string} caption
   * @param {string} url
   */
  show(caption, url) {
    setText(this.#caption, caption);
    if (this.#field.value === url) return;
    setText(this.#copy, 'Copy');
    this.#field.value = url;
  }

  // The newer clipboard interface is missing from a page on plain HTTP, as on most home networks.
  #copyLink() {
    this.#field.select();
    if (!document.execCommand('copy')) return;
    setText(this.#copy, 'Copied');
    announce('The link is copied.');
  }
}
