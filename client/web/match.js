// The view of one match, for a player or a spectator.
import { Board, describeMoves } from './board.js';
import { Channel, NOTICEABLE_WAIT_MS } from './channel.js';
import { chime } from './chime.js';
import { closeDialog, isDialogOpen, showDialog } from './dialogs.js';
import { announce, button, element, setText, titledWindow } from './dom.js';
import { confirmResigning, objectionTo, press } from './keys.js';
import { MachineView } from './machine.js';
import { deadEnd } from './notices.js';
import { Players } from './players.js';
import { isUpload, latestStep } from './protocol.js';
import { Replay } from './replay.js';
import { hasUsualBoard, layoutOf, linesOf, readBoard, readRemark, readSolo } from './screen.js';
import { keepSeat, noteSeenLive, retireSeat, wasSeenLive } from './seats.js';
import { ShareLink } from './share.js';
import {
  describeSettings,
  dropSoloNews,
  messageForSpectators,
  showSoloNews,
  soloMenus,
} from './solo.js';
import { SourceView } from './source.js';
import { hold } from './tabs.js';
import { Terminal } from './terminal.js';
import { viewOfMatch, viewOfRefusal } from './view.js';
import { withoutCommand } from './words.js';

/** @import { App } from './main.js' */
/** @import { Opened, Refusal, State } from './protocol.js' */
/** @import { SoloScreen } from './screen.js' */
/** @import { SavedSeat } from './seats.js' */
/** @import { Tv } from './tv.js' */

const LONGEST_ANNOUNCEMENT = 500;

export class MatchView {
  #players = new Players();
  #board = new Board((key) => this.#press(key));
  #terminal = new Terminal(
    (key) => this.#press(key),
    (line, column) => this.#pick(line, column),
  );
  #share = new ShareLink();
  #status = element('p', { class: 'status', tabindex: -1 }, 'Connecting…');
  #remark = element('p', { class: 'remark' });
  #scores = element('p', { class: 'scores' });
  #resign = button('Resign', () => this.#confirmResigning(), { hidden: '' });
  #rematch = button('Rematch', () => this.#offerRematch(), {
    class: 'push default',
    hidden: '',
  });
  #sequel = element('a', { hidden: '' }, 'Watch the rematch');
  /** @type {HTMLElement} */
  #inspect = button('Machine', () => this.#toggle(this.#machine, this.#inspect), {
    'aria-expanded': 'false',
  });
  /** @type {HTMLElement} */
  #read = button('Source', () => this.#toggle(this.#source, this.#read), {
    'aria-expanded': 'false',
    hidden: '',
  });

  #app;
  #seat;
  #channel;
  #replay;
  #machine;
  #source;
  #tv;
  #timer = 0;
  /** @type {string[] | null} */
  #marks = null;
  /** @type {SoloScreen | null} */
  #solo = null;
  #bytesSeen = -1; // Before the first state, all is history.
  #wasLive = false;

  /**
   * @param {App} app
   * @param {{seat?: SavedSeat, match?: string, tv?: Tv}} entry With no seat it watches,
   *   and with no match either, whichever is in play.
   */
  constructor(app, { seat, match = '', tv }) {
    this.#app = app;
    this.#seat = seat;
    this.#tv = tv;
    const opening = seat
      ? { resume: { token: seat.token, match: seat.match } }
      : { watch: { match } };
    this.#channel = new Channel(app.link, seat?.opening ?? opening, seat?.token ?? '', {
      onOpened: (opened) => this.#onOpened(opened),
      onState: (state) => this.#onState(state),
      onRefused: (refusal, kind) => this.#onRefused(refusal, kind),
      onAnswer: (answer, isAwaited) => {
        const { step_list: steps, source_piece: piece, warnings } = answer;
        if (steps) this.#replay.take(steps);
        if (piece && isAwaited) this.#source.take(piece);
        if (warnings) showDialog('Warnings', [element('pre', { tabindex: 0 }, warnings.text)]);
        this.#machine.take(answer, isAwaited);
      },
    });
    this.#channel.pieces = seat?.pieces ?? [];
    this.#source = new SourceView(this.#channel);
    this.#replay = new Replay(this.#channel, () => this.#draw());
    this.#machine = new MachineView(this.#channel);
    if (!seat && !match) setText(this.#status, 'Waiting for a match to start…');

    const lobby = button('Lobby', () => app.go('#/'));
    const table = titledWindow(
      'Match',
      'table',
      this.#players.element,
      this.#board.element,
      this.#status,
      this.#remark,
      this.#scores,
      this.#replay.element,
      element(
        'div',
        { class: 'buttons' },
        this.#sequel,
        this.#rematch,
        this.#resign,
        this.#inspect,
        this.#read,
        lobby,
      ),
    );
    const side = element('div', { class: 'stack' }, this.#terminal.element);
    side.append(titledWindow('Link', 'link', this.#share.element));
    this.element = element(
      'div',
      { class: 'match' },
      table,
      side,
      this.#machine.element,
      this.#source.element,
    );
    this.#board.show(null, false);
  }

  open() {
    if (!this.#seat) return;
    this.#app.lookout.forget(this.#seat);
    hold(this.#seat.token);
  }

  close() {
    const { state } = this.#channel;
    this.#channel.close();
    this.#players.stop();
    clearTimeout(this.#timer);
    dropSoloNews();
    hold('');
    noteSeenLive('');
    const hasOpponent = state?.phase === 'PHASE_WAITING' || state?.players.length === 2;
    if (this.#seat && hasOpponent && !state?.outcome) this.#app.lookout.watch(this.#seat);
  }

  /**
   * A key that was typed outside any field.
   * @param {string} key
   */
  onKey(key) {
    if (this.#marks && (this.#solo ? /[1-9nehprcksaq]/ : /[1-9q]/).test(key)) this.#press(key);
  }

  get #takesKeys() {
    return this.#channel.holdsKeyboard;
  }

  /** @param {string} keys */
  #press(keys) {
    const { state } = this.#channel;
    if (!state || state.outcome) return;
    const objection = objectionTo(this.#channel, keys);
    if (objection) return this.#say(objection);
    press(this.#channel, keys, this.#solo !== null);
    this.#board.show(this.#marks, this.#takesKeys && !this.#solo?.isOver, this.#channel.pendingKey);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(
      () => this.#channel.pendingKey && this.#draw(),
      NOTICEABLE_WAIT_MS + 10,
    );
  }

  /** @param {string} text */
  #say(text) {
    setText(this.#remark, text);
    announce(text);
  }

  #confirmResigning() {
    if (this.#channel.state?.phase === 'PHASE_WAITING')
      return this.#channel.ask('resign', { only_if_waiting: true });
    confirmResigning(() => this.#channel.ask('resign'));
  }

  #offerRematch() {
    if (this.#rematch.ariaDisabled !== 'true') this.#channel.ask('rematch');
  }

  /**
   * @param {MachineView | SourceView} view
   * @param {HTMLElement} control
   */
  #toggle(view, control) {
    const isOpening = view.element.hidden;
    view.element.hidden = !isOpening;
    control.setAttribute('aria-expanded', String(isOpening));
    this.#draw();
    if (isOpening) view.focus();
  }

  /**
   * @param {number} line
   * @param {number} column
   */
  #pick(line, column) {
    if (this.#machine.element.hidden) return;
    const offset = layoutOf(this.#replay.moment?.display ?? this.#channel.display)[line]?.[column];
    if (offset !== undefined) this.#machine.goToWriterOf(offset);
  }

  /** @param {Opened} opened */
  #onOpened({ match, game, seat, invite }) {
    this.#bytesSeen = -1;
    if (this.#seat) {
      const opening = this.#seat.opening?.play ? this.#seat.opening : undefined;
      keepSeat(
        (this.#seat = {
          ...this.#seat,
          opening,
          pieces: undefined,
          match,
          game,
          seat,
          ownInvite: invite,
        }),
      );
    }
    if (this.#seat) history.replaceState(null, '', `#/match/${match}`);
    const title = this.element.querySelector('h2 span');
    if (title) setText(title, this.#tv ? `TV · ${game}` : game);
  }

  /** @param {State} state */
  #onState(state) {
    const { opened, display } = this.#channel;
    if (!opened || (!this.#tv && this.#goToRematch(opened, state))) return;
    this.#tv?.notice(opened.match, state);
    if (this.#seat?.opening && state.phase !== 'PHASE_WAITING') {
      keepSeat((this.#seat = { ...this.#seat, opening: undefined }));
    }
    if (state.outcome) {
      if (this.#wasLive) closeDialog();
      if (this.#seat && !state.rematch) retireSeat(this.#seat.token);
      this.#replay.offer(latestStep(state));
      clearTimeout(this.#timer);
    } else if (!this.#wasLive) {
      noteSeenLive(opened.match);
    }
    this.#wasLive ||= !state.outcome;

    const before = { marks: this.#marks, solo: this.#solo, status: this.#status.textContent };
    const printed = this.#bytesSeen < 0 ? '' : display.slice(this.#bytesSeen);
    const isFirst = this.#bytesSeen < 0;
    this.#bytesSeen = display.length;
    this.#players.show(opened, state, this.#channel);
    this.#draw();
    if (isFirst) this.#arrive();
    this.#tellNews(before, printed);
  }

  /**
   * @param {Opened} opened
   * @param {State} state
   */
  #goToRematch({ match }, { rematch }) {
    if (!rematch || !(this.#seat || this.#wasLive || wasSeenLive(match))) return false;
    if (this.#seat) keepSeat({ ...this.#seat, match: rematch, ownInvite: undefined });
    this.#app.go(`#/${this.#seat ? 'match' : 'watch'}/${rematch}`, { replace: true });
    return true;
  }

  #arrive() {
    this.#app.menus.set(
      this.#solo
        ? soloMenus(
            () => this.#solo,
            () => this.#takesKeys,
            (key) => this.#press(key),
          )
        : [],
    );
    if (!this.#marks && this.#seat) this.#terminal.focus();
  }

  #draw() {
    const { opened, state, own } = this.#channel;
    if (!opened || !state) return;
    const view = viewOfMatch(opened, state);
    const focused = document.activeElement;
    const moment = this.#replay.moment;
    const lines = linesOf(moment?.display ?? this.#channel.display);
    this.#marks = hasUsualBoard(this.#channel.display) ? readBoard(lines) : null;
    this.#solo = isUpload(opened) ? null : readSolo(lines);
    this.#read.hidden = !isUpload(opened);
    const isPlaying = own !== undefined && !state.outcome;
    const isWaiting = state.phase === 'PHASE_WAITING';

    this.#board.show(this.#marks, this.#takesKeys && !this.#solo?.isOver, this.#channel.pendingKey);
    this.#terminal.show(lines, isPlaying, this.#takesKeys);
    this.#machine.show(moment?.step ?? latestStep(state), !state.outcome);
    const isBetweenGames = this.#solo?.isOver && !state.outcome;
    const isSending = this.#channel.pendingKey && this.#channel.isStalled;
    const status = isSending ? 'Sending your move…' : isBetweenGames ? 'Game over.' : view.status;
    setText(this.#status, moment?.status ?? status);
    setText(this.#scores, this.#solo?.scores ?? view.draws);
    if (this.#solo)
      setText(this.#remark, own ? this.#solo.message : messageForSpectators(this.#solo));
    this.#app.setTitle(`${view.isYourTurn ? 'Your turn · ' : ''}${opened.game} on the LC-2`);

    this.#resign.hidden = !isPlaying || this.#solo !== null;
    setText(this.#resign, isWaiting ? 'Call It Off' : 'Resign');
    this.#rematch.hidden = !own || !state.outcome || state.players.length < 2;
    this.#rematch.setAttribute('aria-disabled', String(!view.canOfferRematch));
    // The keyboard's place must not vanish with a control.
    if (focused?.closest('[hidden]')) this.#status.focus();
    this.#sequel.hidden = !state.rematch;
    this.#sequel.href = `#/watch/${state.rematch}`;
    this.#share.show(this.#app.link.pageUrl, opened, state);
    this.element.classList.toggle('inviting', isWaiting && opened.invite !== '');
    this.#app.menus.refresh();
  }

  /**
   * @param {{marks: string[] | null, solo: SoloScreen | null, status: string | null}} before
   * @param {string} printed
   */
  #tellNews(before, printed) {
    const news = [];
    const status = this.#status.textContent;
    const isOver = this.#channel.state?.outcome !== undefined;
    if (!this.#solo && (printed || status !== before.status)) {
      setText(this.#remark, this.#marks && !isOver ? readRemark(printed) : '');
    }
    if (isOver && !this.#rematch.hidden && this.#channel.state?.players.some(({ away }) => away)) {
      setText(this.#remark, 'Your opponent has left, so there can be no rematch.');
    }
    if (document.hidden && this.#takesKeys && status !== before.status) chime();
    if (printed && this.#marks) {
      news.push(
        describeMoves(before.marks ?? Array(9).fill(''), this.#marks),
        this.#remark.textContent,
      );
    } else if (printed) {
      news.push(linesOf(printed).join(' ').slice(-LONGEST_ANNOUNCEMENT));
    }
    if (before.solo && this.#solo) news.push(describeSettings(before.solo, this.#solo));
    if (printed || status !== before.status) announce([...news, status].filter(Boolean).join(' '));
    if (printed && before.solo && this.#solo && this.#takesKeys && !isDialogOpen()) {
      showSoloNews(before.solo, this.#solo, (key) => this.#press(key));
    }
  }

  /**
   * @param {Refusal} refusal
   * @param {string} [kind]
   */
  #onRefused(refusal, kind) {
    const { effect, text: sentence } = viewOfRefusal(refusal, this.#channel.state);
    if (kind === 'seek' || kind === 'peek') {
      this.#machine.say(sentence);
    } else if (effect === 'notice') {
      const text = withoutCommand(sentence);
      if (this.#remark.textContent !== text) this.#say(text);
    } else if (effect === 'detached') {
      this.#rematch.setAttribute('aria-disabled', 'true');
    } else if (effect === 'deadEnd') {
      const isGone = /UNKNOWN_MATCH|WRONG_TOKEN/.test(refusal.code);
      if (this.#seat && isGone) retireSeat(this.#seat.token);
      this.#app.show(deadEnd(this.#app, refusal, this.#seat));
    }
  }
}
