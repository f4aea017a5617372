// The JSON form of proto/ttt/v1/ttt.proto, as far as the page reads it. 64-bit numbers are strings,
// and bytes are base 64.

/**
 * @typedef {'SEAT_UNSPECIFIED' | 'SEAT_X' | 'SEAT_O'} Seat
 * @typedef {{initial_ms: number, increment_ms: number}} Clock
 * @typedef {{match: string, game: string, seat: Seat, invite: string, clock?: Clock,
 *   quit_keys?: string, has_rules?: boolean, event?: string, now_unix_ms?: string}} Opened
 * @typedef {{picture: string[], keys: string, first_key_prompt: string, playable: string,
 *   marks: string, line_length: number, cell_name: string, group_name: string}} BoardDescription
 * @typedef {{text: string, board?: BoardDescription}} Rules
 * @typedef {{seat: Seat, name: string, next_key: number, clock_ms: number, away: boolean,
 *   forfeit_in_ms: number, wins: number, wants_rematch: boolean, reconnecting?: boolean,
 *   bot?: boolean, tag?: string}} Player
 * @typedef {{result: string, reason: string, detail: string}} Outcome
 * @typedef {{left_ms: number, call_off_in_ms: number}} FirstMove
 * @typedef {{phase: string, turn: Seat, players: Player[], spectators: number, outcome?: Outcome,
 *   clock_running: boolean, draws: number, rematch: string, store_failing: boolean,
 *   first_move?: FirstMove, event?: Tournament}} State
 * @typedef {{offset: string, display: string, state?: State}} Update
 * @typedef {{code: string, message: string, scope: string, retry: boolean, key_number: number,
 *   match: string}} Refusal
 * @typedef {{match: string, game: string, phase: string, x_name: string, o_name: string,
 *   spectators: number, outcome?: Outcome, clock?: Clock, players?: number,
 *   can_be_joined?: boolean, invite?: string, x_bot?: boolean, o_bot?: boolean,
 *   x_tag?: string, o_tag?: string, own_seat?: Seat, created_unix_ms: string}} MatchSummary
 * @typedef {{name: string, seats: number, description: string, players?: string[]}} GameSummary
 * @typedef {{display_end: string, seat: Seat, key: number, thinking_ms: number}} Step
 * @typedef {{first: number, steps: Step[], first_timed_step?: number}} StepList
 * @typedef {{r: number[], pc: number, condition: number}} Registers
 * @typedef {{file: string, number: number, text: string}} SourceLine
 * @typedef {{address: number, word: number, label: string, statement: string, routine: string,
 *   depth: number, after: Registers, line?: SourceLine, place?: string}} Executed
 * @typedef {{name: string, first: number, instructions: number, calls: number,
 *   depth: number}} Routine
 * @typedef {{step: number, first: number, instructions: Executed[], total: number,
 *   before?: Registers, after?: Registers, routines: Routine[], began_at?: string}} Trace
 * @typedef {{is_found: boolean, step: number, first: number}} Found
 * @typedef {{words: {address: number, value: number, label: string}[]}} Memory
 * @typedef {{file: number, offset: number, piece: string, size: number, name: string,
 *   files: number}} SourcePiece
 * @typedef {{wins: number, draws: number, losses: number}} Tally
 * @typedef {Tally & {rank: number, name: string, tag: string, points: number, bot: boolean,
 *   paused: boolean}} Standing
 * @typedef {{event: string, title: string, game: string, clock?: Clock, arena_ms: number,
 *   phase: string, ends_unix_ms: string, entrants: number, standings: Standing[], leading: string[],
 *   games_played: number, games_left: number, trouble: string}} Tournament The schema's Event.
 * @typedef {{standing?: Standing, organiser: boolean, removed: boolean, displaced: boolean,
 *   match: string, token: string}} Place
 * @typedef {{match: string, result: string, x_name: string, x_tag: string, x_points: number,
 *   x_bot: boolean, o_name: string, o_tag: string, o_points: number, o_bot: boolean}} EventGame
 *
 * @typedef {object} ServerFrame
 * @property {number} channel
 * @property {number} [request]
 * @property {{heartbeat_ms: number, deadline_ms: number, page_url: string,
 *   max_upload_bytes?: number}} [welcome]
 * @property {Opened} [opened]
 * @property {Update} [update]
 * @property {Refusal} [error]
 * @property {{matches: MatchSummary[], next_page_token: string}} [match_list]
 * @property {{games: GameSummary[], next_page_token: string}} [game_list]
 * @property {StepList} [step_list]
 * @property {Trace} [trace]
 * @property {Found} [found]
 * @property {Memory} [memory]
 * @property {SourcePiece} [source_piece]
 * @property {{text: string}} [warnings]
 * @property {Rules} [rules]
 * @property {Tally & {name: string, tag: string}} [record]
 * @property {{code: string}} [code]
 * @property {{me: string}} [secret]
 * @property {Tournament} [event]
 * @property {{events: Tournament[]}} [event_list]
 * @property {Place} [place]
 * @property {{games: EventGame[], next?: number}} [event_game_list]
 *
 * @typedef {Record<string, object | undefined>} Request A ClientFrame without its channel.
 */

export const VERSION = 1;
export const UPLOAD_PREFIX = 'upload/';

/** @param {Opened} opened */
export const isUpload = ({ game }) => game.startsWith(UPLOAD_PREFIX);

/** @param {string} id An event's ID has one letter more than a match's. */
export const isEventId = (id) => id.length === 13;

/** @param {Seat} seat */
export const letterOf = (seat) => seat.slice(-1);

/**
 * @param {State} state
 * @param {Seat} seat
 */
export const playerAt = (state, seat) => state.players.find((player) => player.seat === seat);

/**
 * The number of the latest step, which is how many keys have been played.
 * @param {State} state
 */
export const latestStep = (state) =>
  state.players.reduce((keys, player) => keys + player.next_key - 1, 0);
