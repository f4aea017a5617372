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
