// The view of one match, for a player or a spectator. It joins a channel to the parts that show it.
import { noteInAddress, readAddress, setAddress } from './address.js';
import { ask } from './ask.js';
import { Board } from './board.js';
import { nameOfCell } from './board_words.js';
import { layoutOfBoard, readPosition, usualPosition } from './cells.js';
import { Channel, NOTICEABLE_WAIT_MS } from './channel.js';
import { Commentary } from './commentary.js';
import { Controls } from './controls.js';
import { diagnostics } from './diagnostics.js';
import { closeDialog, isDialogOpen, showDialog } from './dialogs.js';
import { button, element, setText, titledWindow } from './dom.js';
import { savedSecret } from './identity.js';
import { characterOf, objectionTo, press } from './keys.js';
import { MachineView } from './machine.js';
import { deadEnd } from './notices.js';
import { Players } from './players.js';
import { isUpload, latestStep } from './protocol.js';
import { Replay } from './replay.js';
import { hasUsualBoard, layoutOf, linesOf, readBoard, readSolo } from './screen.js';
import { Seating } from './seating.js';
import { forgetSeat, noteSeenLive, wasSeenLive } from './seats.js';
import { ShareLink } from './share.js';
import { dropSoloNews, isOutOfPlace, showSoloNews, soloMenus } from './solo.js';
import { SourceView } from './source.js';
import { Terminal } from './terminal.js';
import { viewOfRefusal } from './view.js';
import { withoutCommand } from './words.js';

/** @import { Layout } from './cells.js' */
/** @import { Scene } from './commentary.js' */
/** @import { App } from './main.js' */
/** @import { Opened, Refusal, Rules, ServerFrame, State } from './protocol.js' */
/** @import { SavedSeat } from './seats.js' */
/** @import { Tv } from './tv.js' */

export class MatchView {
  #players = new Players();
  #board = new Board((cell) => this.#tap(cell));
  #terminal = new Terminal(
    (key) => this.#press(key),
    (line, column) => this.#pick(line, column),
  );
  #share = new ShareLink();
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
  #seating;
  #channel;
  #commentary;
  #controls;
  #replay;
  /** @type {MachineView} */
  #machine;
  /** @type {SourceView} */
  #source;
  #tv;
  #timer = 0;
  /** @type {Scene} */
  #scene = { position: null, solo: null };
  /** @type {Layout | undefined} If the game's manifest describes a board. */
  #layout;
  #awaitsRules = false; // Nothing is drawn meanwhile, since they decide the look of the match.
  /** @type {number | undefined} */
  #tappedCell;
  #bytesSeen = -1; // Before the first state, all is history.
  #lastPhase = '';
  #wasLive = false;

  /**
   * @param {App} app
   * @param {{seat?: SavedSeat, match?: string, tv?: Tv}} entry With no seat it watches.
   */
  constructor(app, { seat, match, tv }) {
    this.#app = app;
    this.#seating = seat && new Seating(seat);
    this.#tv = tv;
    const opening = seat
      ? { resume: { token: seat.token, match: seat.match } }
      : { watch: { match } };
    this.#channel = new Channel(app.link, seat?.opening ?? opening, seat?.token ?? '', {
      onOpened: (opened) => this.#onOpened(opened),
      onState: (state) => this.#onState(state),
      onRefused: (refusal, kind) => this.#onRefused(refusal, kind),
      onAnswer: (answer, isAwaited) => this.#onAnswer(answer, isAwaited),
    });
    this.#channel.pieces = seat?.pieces ?? [];
    this.#commentary = new Commentary(this.#channel);
    this.#controls = new Controls(app, this.#channel);
    this.#source = new SourceView(this.#channel, () => this.#machine.showLine());
    this.#replay = new Replay(this.#channel, () => this.#onReplayMoved());
    this.#machine = new MachineView(this.#channel, (place) => this.#source.lineAt(place));
    this.element = this.#layOut();
    this.#board.show(null, false);
  }

  /** Whether the viewer is looking into the match, so that TV should not take it away. */
  get isBeingStudied() {
    const isPaneOpen = !this.#machine.element.hidden || !this.#source.element.hidden;
    return isPaneOpen || this.#replay.moment !== null;
  }

  open() {
    this.#seating?.sitDown();
  }

  close() {
    this.#channel.close();
    this.#players.stop();
    this.#controls.stop();
    clearTimeout(this.#timer);
    dropSoloNews();
    noteSeenLive('');
    this.#seating?.leave();
    const placeInQueue = this.#channel.state && this.#seating?.seat.opening?.play;
    if (placeInQueue) this.#app.banners.showQueueNotice(placeInQueue);
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    if (this.#replay.onKey(event.key)) return event.preventDefault();
    const key = characterOf(event, this.#scene.position !== null);
    if (!key || !this.#channel.own || this.#channel.state?.outcome) return;
    event.preventDefault();
    this.#press(key);
  }

  #layOut() {
    const { status, remark, rules, scores } = this.#commentary;
    const lobby = button('Lobby', () => this.#app.go('#/'));
    const buttons = [...this.#controls.buttons, this.#inspect, this.#read, lobby];
    const table = titledWindow(
      'Match',
      'table',
      this.#players.element,
      this.#board.element,
      element(
        'div',
        { class: 'commentary' },
        status,
        rules,
        this.#controls.countdown,
        remark,
        scores,
        this.#replay.element,
        element('div', { class: 'buttons' }, ...buttons),
      ),
    );
    const link = titledWindow('Link', 'link', this.#share.element);
    return element(
      'div',
      { class: this.#tv ? 'match tv' : 'match' },
      table,
      element('div', { class: 'stack' }, this.#terminal.element, link),
      this.#machine.element,
      this.#source.element,
    );
  }

  /** @param {number} cell The second tap of a double tap is not a second move. */
  #tap(cell) {
    const { position } = this.#scene;
    const { pendingKey, isStalled, holdsKeyboard } = this.#channel;
    if (!position || (pendingKey && !isStalled)) return;
    if (position.keys[cell] || !holdsKeyboard) return this.#press(position.keys[cell], cell);
    this.#commentary.notify(`${nameOfCell(position.layout, cell)} cannot be played now.`);
  }

  /**
   * @param {string} keys
   * @param {number} [cell] The one that they play.
   */
  #press(keys, cell = this.#scene.position?.keys.indexOf(keys)) {
    const { state } = this.#channel;
    const { solo } = this.#scene;
    if (!state || state.outcome || (solo && isOutOfPlace(solo, keys))) return;
    const objection = objectionTo(this.#channel, keys);
    if (objection) return this.#commentary.notify(objection);
    this.#tappedCell = cell;
    press(this.#channel, keys, solo !== null);
    this.#drawBoard();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(
      () => this.#channel.pendingKey && this.#draw(),
      NOTICEABLE_WAIT_MS + 10,
    );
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
  #onOpened(opened) {
    this.#bytesSeen = -1;
    this.#awaitsRules = opened.has_rules === true;
    if (this.#awaitsRules) this.#channel.ask('read_rules');
    this.#seating?.takeOpened(opened);
    if (this.#seating && readAddress().id !== opened.match)
      setAddress(`#/match/${opened.match}`, true);
    const title = this.element.querySelector('h2 span');
    if (title) setText(title, this.#tv ? `TV · ${opened.game}` : opened.game);
  }

  /** @param {State} state */
  #onState(state) {
    const { opened, display, holdsKeyboard } = this.#channel;
    if (!opened) return;
    this.#seating?.takeState(state);
    if (this.#awaitsRules || this.#controls.moveOn()) return;
    this.#tv?.notice(state);
    const isFollowing = this.#seating || this.#wasLive || wasSeenLive(opened.match);
    if (state.rematch && isFollowing && !this.#tv)
      return this.#app.go(`#/${this.#seating ? 'match' : 'watch'}/${state.rematch}`, {
        replace: true,
      });

    const before = this.#scene;
    const isFirst = this.#bytesSeen < 0;
    const printed = isFirst ? '' : display.slice(this.#bytesSeen);
    this.#bytesSeen = display.length;
    this.#draw();
    if (isFirst) this.#setMenus();
    if (state.phase !== this.#lastPhase) this.#enterPhase(opened, state);
    this.#commentary.tell(before, this.#scene, printed);
    const { solo } = this.#scene;
    if (printed && before.solo && solo && holdsKeyboard && !isDialogOpen())
      showSoloNews(before.solo, solo, (key) => this.#press(key));
  }

  /**
   * @param {Opened} opened
   * @param {State} state
   */
  #enterPhase({ match }, state) {
    if (this.#lastPhase === 'PHASE_WAITING' && !this.#channel.opened?.invite) closeDialog();
    if (this.#channel.own?.tag && state.players.length === 2) this.#showRivalry(match);
    this.#lastPhase = state.phase;
    if (!state.outcome) {
      this.#wasLive = true;
      noteSeenLive(match);
      // Not while inviting, when it would scroll the invite off a phone's screen.
      const isTyping = state.phase === 'PHASE_PLAYING' && this.#seating && !this.#scene.position;
      if (isTyping) this.#terminal.focus();
      return;
    }
    if (this.#wasLive) closeDialog();
    clearTimeout(this.#timer);
    // The arrow keys now belong to the replay, not to the board.
    if (this.#board.element.contains(document.activeElement)) this.#commentary.status.focus();
    const wanted = Number.parseInt(readAddress().details.get('key') ?? '');
    this.#replay.offer(latestStep(state), Number.isNaN(wanted) ? undefined : wanted);
  }

  /** @param {string} match */
  #showRivalry(match) {
    ask(this.#app.link, { read_record: { me: savedSecret(), match } }).then(
      ({ record }) => {
        if (record) this.#commentary.rivalry = record;
        this.#commentary.show(this.#scene, this.#replay.moment?.status);
      },
      () => {}, // The match can do without it.
    );
  }

  #setMenus() {
    const menus = soloMenus(
      () => this.#scene.solo,
      () => this.#channel.holdsKeyboard,
      (key) => this.#press(key),
    );
    this.#app.menus.set(this.#scene.solo ? menus : []);
  }

  #onReplayMoved() {
    if (!this.#tv) noteInAddress({ key: String(this.#replay.moment?.step ?? '') });
    this.#draw();
  }

  #draw() {
    const { opened, state, own, holdsKeyboard } = this.#channel;
    if (!opened || !state) return;
    const focused = document.activeElement;
    const moment = this.#replay.moment;
    const display = moment?.display ?? this.#channel.display;
    const lines = linesOf(display);
    this.#scene = {
      position: this.#positionIn(display, lines),
      solo: isUpload(opened) ? null : readSolo(lines),
    };
    this.#players.show(opened, moment?.state ?? state, () => this.#channel.stateAgeMs);
    this.#drawBoard();
    this.#terminal.show(lines, own !== undefined && !state.outcome, holdsKeyboard);
    this.#machine.show(moment?.step ?? latestStep(state), !state.outcome);
    this.#commentary.show(this.#scene, moment?.status);
    this.#controls.show(this.#scene.solo !== null, this.#layout !== undefined);
    this.#share.show(this.#app.link.pageUrl, opened, state);
    this.#read.hidden = !isUpload(opened);
    this.element.classList.toggle('inviting', state.phase === 'PHASE_WAITING' && !!opened.invite);
    this.element.classList.toggle('boardless', !this.#scene.position);
    // The keyboard's place must not vanish with a control.
    if (focused?.closest('[hidden]')) this.#commentary.status.focus();
    this.#app.setTitle(`${holdsKeyboard ? 'Your turn · ' : ''}${opened.game} on the LC-2`);
    this.#app.menus.refresh();
  }

  /**
   * @param {string} display
   * @param {string[]} lines
   */
  #positionIn(display, lines) {
    if (this.#layout) return readPosition(this.#layout, display);
    const marks = hasUsualBoard(this.#channel.display) ? readBoard(lines) : null;
    return marks && usualPosition(marks);
  }

  #drawBoard() {
    const { position, solo } = this.#scene;
    const { holdsKeyboard, pendingKey } = this.#channel;
    this.#board.show(
      position,
      holdsKeyboard && !solo?.isOver,
      pendingKey ? this.#tappedCell : undefined,
    );
  }

  /** @param {Rules} rules */
  #takeRules({ text, board }) {
    this.#awaitsRules = false;
    this.#layout = board && layoutOfBoard(board);
    setText(this.#commentary.rules, text);
    if (this.#channel.state) this.#onState(this.#channel.state);
  }

  /**
   * @param {ServerFrame} answer
   * @param {boolean} isAwaited
   */
  #onAnswer(answer, isAwaited) {
    const { step_list: steps, source_piece: piece, warnings, rules } = answer;
    if (rules && isAwaited) this.#takeRules(rules);
    if (steps) this.#replay.take(steps);
    if (piece && isAwaited) this.#source.take(piece);
    if (warnings) showDialog('Warnings', [diagnostics(warnings.text)]);
    this.#machine.take(answer, isAwaited);
  }

  /**
   * @param {Refusal} refusal
   * @param {string} [kind]
   */
  #onRefused(refusal, kind) {
    const { effect, text } = viewOfRefusal(refusal, this.#channel.state);
    if (kind === 'read_rules') {
      this.#takeRules({ text: '' });
    } else if (this.#tv && (effect === 'deadEnd' || !this.#channel.state)) {
      this.#tv.skip();
    } else if (kind === 'seek' || kind === 'peek' || kind === 'inspect') {
      this.#machine.takeRefusal(text, kind);
    } else if (effect === 'notice') {
      this.#commentary.notify(withoutCommand(text));
    } else if (effect === 'detached') {
      this.#controls.disableRematch();
    } else if (effect === 'deadEnd') {
      const seat = this.#seating?.seat;
      if (seat && /UNKNOWN_MATCH|WRONG_TOKEN/.test(refusal.code)) forgetSeat(seat);
      this.#app.show(deadEnd(this.#app, refusal, seat));
      this.#app.banners.dropQueueNotice();
    }
  }
}
