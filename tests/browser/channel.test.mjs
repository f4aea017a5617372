// Holds the page's channel to the transcripts that the C++ client's session follows. A case is the
// steps of `start`, then its own. A step does one of these:
//   hear       a frame arrives, with the number of the last request of the kind in `answering`
//   press      the player presses a key
//   ask        the player makes a request of that kind
//   reconnect  the link is lost and comes back
//   wait       that many milliseconds pass
// It must then have sent exactly the kinds of request in `sends`, and show `display` if that is given.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { Channel } from '../../client/web/channel.js';

const transcripts = JSON.parse(
  readFileSync(new URL('../data/session_cases.json', import.meta.url)),
);

class FakeLink {
  sent = [];
  numbers = {};
  hangUps = [];

  add(listener) {
    this.listener = listener;
    return 1;
  }

  send(channel, body, request) {
    const [kind] = Object.keys(body);
    this.sent.push(kind);
    this.numbers[kind] = request;
  }

  hangUp(why) {
    this.hangUps.push(why);
  }
}

// Node 18 has no mock timers.
function fakeTimers(t) {
  let now = 0;
  const timers = new Set();
  t.mock.method(globalThis, 'setTimeout', (run, ms) => {
    const timer = { run, at: now + ms };
    timers.add(timer);
    return timer;
  });
  t.mock.method(globalThis, 'clearTimeout', (timer) => timers.delete(timer));
  return (ms) => {
    now += ms;
    for (const timer of [...timers]) if (timer.at <= now && timers.delete(timer)) timer.run();
  };
}

function follow(t, steps) {
  const pass = fakeTimers(t);
  const link = new FakeLink();
  const ignore = () => {};
  const viewer = { onOpened: ignore, onState: ignore, onRefused: ignore, onAnswer: ignore };
  const channel = new Channel(link, { host: {} }, 'token', viewer);
  link.listener.onConnected();
  for (const step of [...transcripts.start, ...steps]) {
    if (step.hear) link.listener.onFrame({ request: link.numbers[step.answering], ...step.hear });
    if (step.press) channel.press(step.press);
    if (step.ask) channel.ask(step.ask, step.ask === 'list_steps' ? { first: 0 } : {});
    if (step.reconnect) link.listener.onConnected();
    if (step.wait) pass(step.wait);
    assert.deepEqual(link.sent.splice(0), step.sends ?? [], JSON.stringify(step));
    assert.equal(channel.display, step.display ?? channel.display, JSON.stringify(step));
  }
  return link;
}

for (const { name, steps } of transcripts.cases) test(name, (t) => void follow(t, steps));

test('a gap in the display ends the connection', (t) => {
  const link = follow(t, [{ hear: { update: { offset: 4, display: 'ZQ==' } }, display: 'abc' }]);
  assert.match(link.hangUps.join(), /skipped/);
});
