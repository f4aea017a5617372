// tests/client/view_test.cpp holds the terminal client to the same cases. No browser is needed.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { viewOfFirstMove, viewOfMatch, viewOfRefusal } from '../../client/web/view.js';

// The server writes every field; the cases leave out those that are zero.
const PLAYER = { clock_ms: 0, away: false, forfeit_in_ms: 0, wins: 0, wants_rematch: false };
const STATE = { turn: 'SEAT_UNSPECIFIED', clock_running: false, draws: 0, store_failing: false };

function viewAfter(frames, ageMs) {
  let opened, state, refusal;
  for (const frame of frames) {
    opened = frame.opened ?? opened;
    const sent = frame.update?.state;
    if (sent)
      state = { ...STATE, ...sent, players: sent.players.map((each) => ({ ...PLAYER, ...each })) };
    if (frame.error) refusal = viewOfRefusal(frame.error, state);
  }
  return { ...viewOfMatch(opened, state, ageMs), refusal };
}

function assertHas(actual, wanted, path) {
  if (typeof wanted !== 'object') return assert.equal(actual, wanted, `${path} is ${actual}`);
  for (const key of Object.keys(wanted)) assertHas(actual[key], wanted[key], `${path}/${key}`);
}

const cases = JSON.parse(readFileSync(new URL('../data/view_cases.json', import.meta.url)));
for (const { name, frames, ageMs, view } of cases) {
  test(name, () => assertHas(viewAfter(frames, ageMs), view, ''));
}

test('before a first move, time runs toward no result, and only the waiting seat calls off', () => {
  const players = [
    { ...PLAYER, seat: 'SEAT_X', away: true, forfeit_in_ms: 60_000 },
    { ...PLAYER, seat: 'SEAT_O' },
  ];
  const first = { left_ms: 90_000, call_off_in_ms: 60_000 };
  const state = { ...STATE, phase: 'PHASE_PLAYING', turn: 'SEAT_X', players, first_move: first };
  for (const [seat, ageMs, start, canCallOff] of [
    ['SEAT_X', 0, 'You have 1:30', false],
    ['SEAT_O', 59_999, 'X has 31 s', false],
    ['SEAT_O', 60_000, 'X has 30 s', true],
    ['SEAT_X', 60_000, 'You have 30 s', false],
    ['SEAT_UNSPECIFIED', 99_000, 'X has 0 s', false],
  ]) {
    const countdown = `${start} to make a first move, or the match ends with no result.`;
    assert.deepEqual(viewOfFirstMove({ seat }, state, ageMs), { countdown, canCallOff });
  }
  const { note } = viewOfMatch({ seat: 'SEAT_O' }, state, 1000).players[0];
  assert.equal(note, 'away, no result in 59 s');
});

test('a player whom the server lost is not said to be forfeiting', () => {
  const lost = { ...PLAYER, seat: 'SEAT_X', away: true, forfeit_in_ms: 60_000, reconnecting: true };
  const state = { ...STATE, phase: 'PHASE_PLAYING', turn: 'SEAT_X', players: [lost] };
  assert.equal(viewOfMatch({ seat: 'SEAT_O' }, state).players[0].note, 'reconnecting');
});
