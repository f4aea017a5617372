// The link to send to a friend, or to spectators.
import { announce, button, element, setText } from './dom.js';
import { isUpload } from './protocol.js';
import { qrCodeOf } from './qr.js';
import { SOURCE_IS_OPEN } from './upload.js';

/** @import { Opened, State } from './protocol.js' */

export class ShareLink {
  #caption = element('span');
  #field = element('input', { readonly: '' });
  #copy = button('Copy', () => this.#copyLink());
  #invitation = element('div', { class: 'invitation' });
  #warning = element('small', { hidden: '' }, SOURCE_IS_OPEN);
  element = element(
    'div',
    {},
    element(
      'div',
      { class: 'share' },
      element('label', {}, this.#caption, this.#field),
      this.#copy,
    ),
    this.#warning,
    this.#invitation,
  );

  /**
   * @param {string} page
   * @param {Opened} opened
   * @param {State} state
   */
  show(page, opened, { phase, spectators }) {
    const { match, invite } = opened;
    this.#warning.hidden = !isUpload(opened);
    const isInviting = phase === 'PHASE_WAITING' && invite !== '';
    const crowd = spectators > 0 ? `${spectators} watching` : 'For spectators';
    const url = page + (isInviting ? `#/join/${invite}` : `#/match/${match}`);
    const isNew = this.#setLink(isInviting ? 'Send this to your opponent' : crowd, url);
    if (!isNew || !isInviting) return;
    this.#invitation.append(
      qrCodeOf(url),
      element('p', {}, 'Or read out the code ', element('b', {}, invite)),
      element(
        'a',
        { href: `#/other/${invite}`, target: '_blank' },
        'Take the other seat, in a new tab',
      ),
    );
  }

  /**
   * @param {string} url
   * @param {boolean} canEnter
   */
  showEvent(url, canEnter) {
    this.showWithCode(canEnter ? 'Anyone with this can enter' : 'For spectators', url);
    this.#invitation.hidden = !canEnter;
  }

  /**
   * @param {string} caption
   * @param {string} url
   */
  showWithCode(caption, url) {
    if (this.#setLink(caption, url)) this.#invitation.append(qrCodeOf(url));
  }

  /**
   * Returns whether the link has changed.
   * @param {string} caption
   * @param {string} url
   */
  #setLink(caption, url) {
    setText(this.#caption, caption);
    if (this.#field.value === url) return false;
    setText(this.#copy, 'Copy');
    this.#field.value = url;
    this.#invitation.replaceChildren();
    return true;
  }

  // The newer clipboard interface is missing from a page on plain HTTP, as on most home networks.
  #copyLink() {
    this.#field.select();
    if (!document.execCommand('copy')) return;
    this.#copy.focus();
    setText(this.#copy, 'Copied');
    announce('The link is copied.');
  }
}
