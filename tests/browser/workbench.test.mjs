import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { drop, expectAccessible, joinAs, press, scenario, see, sourceDir } from './harness.mjs';

async function clickLast(page, letter) {
  const display = page.locator('.terminal pre');
  await display.scrollIntoViewIfNeeded();
  const { x, y } = await display.evaluate(({ firstChild: text }, wanted) => {
    const range = new Range();
    range.setStart(text, text.textContent.lastIndexOf(wanted));
    range.setEnd(text, range.startOffset + 1);
    const { left, top, width, height } = range.getBoundingClientRect();
    return { x: left + width / 2, y: top + height / 2 };
  }, letter);
  await page.mouse.click(x, y);
}

scenario('a dropped program is mended, shared, and searched for its bug', async (world) => {
  await world.startServer('--uploads');
  const classic = readFileSync(join(sourceDir, 'emu/programs/classic.asm'), 'utf8');
  const host = await world.visit();
  await see(host, 'Drop an LC');
  await drop(host, { 'classic.asm': classic.replace('BRz   UPDATE_O', 'BRz   <b>O') });
  await see(host, /classic\.asm:\d+:\d+: error: .*BRz {3}<b>O/, '[role=alert]');
  assert.equal(await host.locator('[role=alert] mark').first().textContent(), '<b>O');
  await expectAccessible(host, 'errors');

  const bug = classic.replace('STR   R0, R2, #0', '.INCLUDE "place.asm"');
  await drop(host, { 'place.asm': 'STR R0, R2, #1 ; <img src=x>', 'classic.asm': bug });
  await see(host, 'Send this to your opponent');
  await see(host, 'can read the program’s source');
  await see(host, 'upload/classic', 'h2');
  const guest = await joinAs(world, await host.locator('.share input').inputValue(), 'bob');
  await see(host, 'Your turn.');
  await host.keyboard.press('4');
  await see(guest, 'Your turn.');
  await guest.keyboard.press('1');
  await see(guest, 'to move.', '.status');
  await press(guest, 'Source');
  await guest.getByLabel('File', { exact: true }).selectOption('place.asm');
  await see(guest, '1  STR R0, R2, #1 ; <img src=x>', '.source');

  await press(guest, 'Machine');
  await guest.getByRole('button', { name: /^x3016.*'X'/ }).click();
  await see(guest, /Key 1, .* in UPDATEBOARD: STR +R0, R2, #1/, '.machine p');
  await see(guest, 'place.asm:1 STR R0, R2, #1 ; <img src=x>', '.line');
  await guest.locator('.listing [aria-current=true] .dot').click();
  await expectAccessible(guest, 'a breakpoint, memory and source');
  await press(guest, 'Continue');
  await see(guest, /Key 2, .* STR/, '.machine p');
  await press(guest, 'Continue');
  await see(guest, 'No breakpoint is reached', '.machine');
  await press(guest, 'Reverse');
  await see(guest, /Key 1, .* STR/, '.machine p');

  await clickLast(guest, '?');
  await see(guest, /Key 2, .* in TRAP_PUTS: STI/, '.machine p');
  assert.match(await guest.locator('.registers').textContent(), /x003F/);
  await press(guest, 'Back Out');
  await see(guest, /in GETVALIDINPUT: PUTS/, '.machine p');
});

scenario('Step Over passes a long call with one search', async (world) => {
  await world.startServer('--uploads');
  const page = await world.visit('about:blank');
  const sent = [];
  await page.exposeFunction('noteSent', (text) => sent.push(JSON.parse(text)));
  await page.addInitScript(() => {
    const { send } = WebSocket.prototype;
    WebSocket.prototype.send = function (text) {
      window.noteSent(text);
      send.call(this, text);
    };
  });
  await page.goto(world.url);
  await see(page, 'Drop an LC');
  const lines = ['.ORIG x3000', 'JSR SPIN', 'GETC ; After it.', 'HALT', 'SPIN ADD R1, R1, #1'];
  await drop(page, {
    'slow.asm': [...lines, 'BRnp SPIN', 'RET', '.END'].join('\n'),
    'slow.game': 'seats { name: "X" }',
  });
  await see(page, 'Your turn.');
  await press(page, 'Machine');
  await see(page, 'Starting up ran 131,');
  await press(page, 'Step');
  await see(page, 'slow.asm:2', '.line');
  await press(page, 'Back');
  await see(page, 'This is the first instruction', '.note');
  await press(page, 'Step Over');
  await see(page, 'slow.asm:3 GETC ; After it.', '.line');
  await see(page, 'Click a dot', '.note');
  const count = (kind) => sent.filter((frame) => kind in frame).length;
  assert.deepEqual([count('seek'), count('inspect')], [1, 2]);
  await press(page, 'Step Over');
  await see(page, 'That call has not returned.', '.note');
});
