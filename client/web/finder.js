// Fetches pages of a list of matches. The server may cut a page short, and then this asks for the rest.

/** @import { Link } from './link.js' */
/** @import { MatchSummary, ServerFrame } from './protocol.js' */

/**
 * @typedef {{finished?: boolean, waiting?: boolean, search?: string, game?: string,
 *   page_token?: string, page_size: number}} Query
 */

export class Finder {
  /** @type {Query | null} While it is unanswered. */
  #query = null;
  /** @type {MatchSummary[]} */
  #found = [];
  #request = 0;
  #link;
  #channel;
  #onPage;

  /**
   * @param {Link} link
   * @param {() => void} onConnected
   * @param {(matches: MatchSummary[], nextToken: string, trouble: string) => void} onPage
   */
  constructor(link, onConnected, onPage) {
    this.#link = link;
    this.#onPage = onPage;
    this.#channel = link.add({ onConnected, onFrame: (frame) => this.#take(frame) });
  }

  get isBusy() {
    return this.#query !== null;
  }

  /**
   * Replaces the one under way.
   * @param {Query} query
   */
  find(query) {
    this.#found = [];
    this.#ask(query);
  }

  cancel() {
    this.#query = null;
  }

  close() {
    this.#link.remove(this.#channel);
  }

  /** @param {Query} query */
  #ask(query) {
    this.#query = query;
    this.#link.send(this.#channel, { list: { ...query, lobby_order: true } }, ++this.#request);
  }

  /** @param {ServerFrame} frame */
  #take({ match_list: page, error, request = this.#request }) {
    const query = this.#query;
    if (!query || request !== this.#request) return;
    this.#query = null;
    if (!page) return error?.retry ? undefined : this.#onPage([], '', error?.message ?? '');
    this.#found.push(...page.matches);
    const lacking = query.page_size - page.matches.length;
    if (lacking > 0 && page.next_page_token)
      return this.#ask({ ...query, page_size: lacking, page_token: page.next_page_token });
    this.#onPage(this.#found, page.next_page_token, '');
  }
}
