// Plays real games over the WebSocket, with nothing of ours but the protocol. Each iteration opens a
// socket for each player, and plays GAMES games on them. For example:
//   k6 run --vus 50 --iterations 500 --env URL=ws://127.0.0.1:7380/ws deploy/k6/play.js
import { check } from 'k6';
import { randomBytes } from 'k6/crypto';
import { b64decode, b64encode } from 'k6/encoding';
import { Counter, Trend } from 'k6/metrics';

/* global require */
// Newer releases of k6 deprecate the module's first name, and older ones have no other.
function loadWebSockets() {
  try {
    return require('k6/websockets');
  } catch {
    return require('k6/experimental/websockets');
  }
}
const { WebSocket } = loadWebSockets();

export const options = { thresholds: { checks: ['rate==1'], ttt_moves: ['count>0'] } };

const GAMES = Number(__ENV.GAMES ?? 10);
const moves = new Counter('ttt_moves');
const latency = new Trend('ttt_move_latency', true);

/**
 * Opens one player's socket. Each game has the channel of its own number.
 * @param {(game: number, opened: {invite: string}) => void} onOpened
 * @param {(game: number) => void} onReady It may ask for a seat in that game.
 */
function player(onOpened, onReady) {
  const socket = new WebSocket(__ENV.URL ?? 'ws://127.0.0.1:7380/ws');
  const send = (frame) => socket.send(JSON.stringify(frame));
  let [game, seat, display, pressed, pressedAt] = [0, '', '', 0, 0];

  const nextGame = () => {
    if (game > 0) send({ channel: game, leave: {} });
    [seat, display, pressed] = ['', '', 0];
    if (++game > GAMES) socket.close();
    else onReady(game);
  };
  const takeState = ({ players, turn, outcome }) => {
    const { next_key: number } = players.find((each) => each.seat === seat);
    if (pressedAt > 0 && number > pressed) {
      moves.add(1);
      latency.add(Date.now() - pressedAt);
      pressedAt = 0;
    }
    if (outcome) {
      check(outcome, { 'the game is played out': ({ reason }) => reason === 'REASON_PLAYED' });
      return nextGame();
    }
    if (turn !== seat || number === pressed) return;
    // The last board is eleven rows of eleven, before the prompt. A free square shows its digit.
    const free = display.slice(0, display.lastIndexOf('\n')).slice(-131).match(/[1-9]/g);
    [pressed, pressedAt] = [number, Date.now()];
    send({
      channel: game,
      key: { number, key: free[Math.floor(Math.random() * free.length)].charCodeAt(0) },
    });
  };

  socket.onopen = () => send({ hello: { version: 1 } });
  socket.onerror = () => check(game, { 'the socket stays open': () => game > GAMES });
  socket.onmessage = ({ data }) => {
    const { channel, welcome, opened, update, error } = JSON.parse(data);
    if (welcome) nextGame();
    if (error && !check(error, { [error.message]: () => false })) socket.close();
    if (channel !== game) return;
    seat = opened?.seat ?? seat;
    if (opened) onOpened(game, opened);
    if (update) display += b64decode(update.display, 'std', 's');
    if (update?.state) takeState(update.state);
  };
  return (channel, kind, fields) =>
    send({ channel, [kind]: { token: b64encode(randomBytes(16)), ...fields } });
}

export default function () {
  const invites = [];
  let guestReadyFor = 0;
  const joinIfReady = (game) =>
    guestReadyFor === game && invites[game] && askAsGuest(game, 'join', { invite: invites[game] });
  const askAsGuest = player(
    () => {},
    (game) => joinIfReady((guestReadyFor = game)),
  );
  const askAsHost = player(
    (game, { invite }) => {
      invites[game] = invite;
      joinIfReady(game);
    },
    (game) => askAsHost(game, 'host'),
  );
}
