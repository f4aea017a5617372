// tests/client/view_test.cpp holds the terminal client to the same cases. No browser is needed.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { viewOfMatch, viewOfRefusal } from '../../client/web/view.js';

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
