// The words under the board, and what a screen reader and a hidden tab are told of each change.
import { describeMoves } from './board_words.js';
import { chime } from './chime.js';
import { announce, element, setText } from './dom.js';
import { linesOf, readRemark } from './screen.js';
import { describeSettings, messageForSpectators } from './solo.js';
import { describeRivalry, viewOfFirstMove, viewOfMatch } from './view.js';

/** @import { Position } from './cells.js' */
/** @import { Channel } from './channel.js' */
/** @import { Opened, State, Tally } from './protocol.js' */
/** @import { SoloScreen } from './screen.js' */

/** @typedef {{position: Position | null, solo: SoloScreen | null}} Scene What the display shows. */

const LONGEST_ANNOUNCEMENT = 500;

/**
 * @param {Opened} opened
 * @param {State} state
 */
const isBeforeFirstMove = ({ seat }, { outcome, players }) =>
  !outcome &&
  players.some((each) => each.next_key === 1 && [each.seat, 'SEAT_UNSPECIFIED'].includes(seat));

export class Commentary {
  status = element('p', { class: 'status', tabindex: -1 }, 'Connecting…');
  remark = element('p', { class: 'remark' });
  rules = element('p', { class: 'rules', hidden: '' });
  scores = element('p', { class: 'scores' });
  /** @type {Tally} Against this opponent, before this match. */
  rivalry = { wins: 0, draws: 0, losses: 0 };
  #channel;
  #notice = ''; // Why the last request was refused. It lasts until the match next changes.
  #printedRemark = '';
  #toldStatus = '';

  /** @param {Channel} channel */
  constructor(channel) {
    this.#channel = channel;
  }

  /** @param {string} text */
  notify(text) {
    if (this.remark.textContent !== text) announce(text);
    setText(this.remark, (this.#notice = text));
  }

  /**
   * @param {Scene} scene
   * @param {string} [replayStatus]
   */
  show({ solo }, replayStatus) {
    const { opened, state } = this.#channel;
    if (!opened || !state) return;
    const view = viewOfMatch(opened, state);
    let status = view.status;
    if (solo?.isOver && !state.outcome) status = 'Game over.';
    if (this.#channel.pendingKey && this.#channel.isStalled) status = 'Sending your move…';
    setText(this.status, replayStatus ?? status);
    this.#showRemark(solo);
    this.rules.hidden = !this.rules.textContent || !isBeforeFirstMove(opened, state);
    const rivalry = describeRivalry(this.rivalry, opened, state);
    setText(this.scores, solo?.scores ?? [view.draws, rivalry].filter(Boolean).join('\n'));
  }

  /**
   * For each state that comes.
   * @param {Scene} before
   * @param {Scene} now
   * @param {string} printed Since the state before.
   */
  tell(before, now, printed) {
    this.#notice = '';
    if (printed) this.#printedRemark = now.position ? readRemark(printed, now.position.layout) : '';
    this.#showRemark(now.solo);
    const status = this.status.textContent ?? '';
    const hasChanged = status !== this.#toldStatus;
    this.#toldStatus = status;
    if (document.hidden && this.#channel.holdsKeyboard && hasChanged) chime();
    if (!printed && !hasChanged) return;

    const news = [];
    if (now.position && (printed || !before.position)) {
      news.push(describeMoves(before.position, now.position), this.remark.textContent);
    } else if (printed) {
      news.push(linesOf(printed).join(' ').slice(-LONGEST_ANNOUNCEMENT));
    }
    if (before.solo && now.solo) news.push(describeSettings(before.solo, now.solo));
    const { opened, state } = this.#channel;
    const countdown = opened && state && viewOfFirstMove(opened, state, 0).countdown;
    if (!before.position && !this.rules.hidden) news.push(this.rules.textContent);
    announce([...news, status, countdown].filter(Boolean).join(' '));
  }

  /** @param {SoloScreen | null} solo */
  #showRemark(solo) {
    setText(this.remark, this.#notice || this.#standingRemark(solo));
  }

  /**
   * It is worked out afresh each time, so that it goes when its cause does.
   * @param {SoloScreen | null} solo
   */
  #standingRemark(solo) {
    const { state, own } = this.#channel;
    if (solo) return own ? solo.message : messageForSpectators(solo);
    if (!state?.outcome) return this.#printedRemark;
    const hasOpponentLeft = own && state.players.some((player) => player !== own && player.away);
    return hasOpponentLeft ? 'Your opponent has left. A rematch needs them to come back.' : '';
  }
}
