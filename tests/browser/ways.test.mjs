// Off the happy path: no game is lost to anything but play.
import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import {
  expectAccessible,
  invite,
  isFirefox,
  joinAs,
  move,
  press,
  scenario,
  see,
  square,
} from './harness.mjs';

const require = createRequire(import.meta.url);

scenario('your own invite leads to your seat, and to the other only on purpose', async (world) => {
  await world.startServer();
  const first = await world.visit();
  const link = await invite(first);
  const side = await first.locator('.qr').evaluate((canvas) => canvas.width);
  const dark = await first
    .locator('.qr')
    .evaluate((canvas) => [
      ...canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.width).data,
    ]);
  const pixels = Uint8ClampedArray.from({ length: 4 * (4 * side) ** 2 }, (_, at) => {
    const [row, column] = [Math.floor(at / 4 / (4 * side)), Math.floor(at / 4) % (4 * side)];
    return 255 - dark[4 * ((row >> 2) * side + (column >> 2)) + 3];
  });
  assert.equal(require('jsqr')(pixels, 4 * side, 4 * side).data, link);

  const host = await first.context().newPage();
  await host.goto(link);
  await see(host, 'Send this to your opponent');
  const opened = host.context().waitForEvent('page');
  await host.getByRole('link', { name: 'Take the other seat' }).click();
  await press(await opened, 'Join the Match');
  await move(host, 5);
  await move(await opened, 1);
});

scenario('a seat is taken back from a dead link, but not from another tab', async (world) => {
  await world.startServer();
  const host = await world.visit();
  const guest = await joinAs(world, await invite(host), 'bob');
  await see(host, 'Your turn.');
  const beside = await host.context().newPage();
  await beside.goto(host.url());
  await see(beside, 'X to move.');

  // To the server, the first browser's link is as good as ever.
  const storageState = await host.context().storageState();
  await move(await world.visit(host.url(), { storageState }), 5);
  await see(guest, 'Your turn.');
  await guest.keyboard.press('Q');
  await press(guest, 'Play On');
  await move(guest, 1);
});

scenario('the lobby takes a code, keeps Private private, pages, and holds still', async (world) => {
  await world.startServer();
  const terminal = world.ttt('5', 'host', '--name', '', '--clock', '60+2');
  const code = await terminal.line('err', 'invite: ');
  const guest = await world.visit();
  await guest.getByLabel('Your name').fill('bob');
  await guest
    .getByLabel('Invite code')
    .fill(` ${code.slice(0, 3)}-${code.slice(3).toLowerCase()} `);
  await guest.keyboard.press('Enter');
  await press(guest, 'Join the Match');
  await square(guest, 5, 'X').waitFor();

  const page = await world.visit();
  await page.getByLabel('Game').selectOption('solo');
  await page.getByRole('checkbox').check();
  await page.getByLabel('Your name').press('Enter');
  await see(page, 'Wins: 0', '.scores');
  const sitting = page.url();
  await press(page, 'Lobby');
  const rows = page.getByRole('region', { name: 'Live Matches' }).getByRole('link');
  await rows.filter({ hasText: /anonymous v bob.*60 s \+ 2/ }).focus();
  assert.equal(await rows.count(), 1);
  const hostAnother = () => world.ttt('', 'host').line('err', 'invite: ');
  await hostAnother();
  await world.ttt('', 'watch').line('err', 'match: ');
  await see(page, '1 watching', '.matches a:focus');
  assert.equal(await rows.count(), 1);
  for (let count = 0; count < 9; ++count) await hostAnother();
  await world.ttt('', 'play', '--name', 'Zoë').line('err', 'match: ');
  await page.getByRole('checkbox').check();
  await rows.filter({ hasText: 'Zoë' }).waitFor();
  assert.match(await rows.first().textContent(), /anonymous v bob/);
  await press(page, 'More');
  await see(page, 'Page 2');
  assert.equal(await rows.count(), 2);

  await press(page, 'Play the LC-2');
  await press(page, 'Solo');
  await page.waitForURL(sitting);
  await see(await world.visit(`${world.url}#/match/`), 'cut short');
});

scenario('a friend is found by name, and a waiting player is one click away', async (world) => {
  await world.startServer();
  await world.ttt('', 'host', '--name', 'Zoë Private', '--private').line('err', 'match: ');
  await world.ttt('q', 'solo', '--name', 'zoë alone').exit;
  await world.ttt('', 'host', '--name', 'ann').line('err', 'match: ');
  const waiting = world.ttt('5', 'play', '--name', 'Zoë', '--clock', '90+1');
  await waiting.line('err', 'match: ');
  const page = await world.visit();
  const rows = (title) => page.getByRole('region', { name: title }).getByRole('listitem');
  await see(page, 'ann', '.matches');
  await page.getByLabel('Player').fill('OË');
  await rows('Live Matches').filter({ hasText: 'ann' }).waitFor({ state: 'detached' });
  assert.deepEqual(await rows('Live Matches').allTextContents(), [
    'Zoëclassic · 90 s + 1 · play now',
  ]);
  await rows('Recent Matches').filter({ hasText: 'zoë alone' }).waitFor();
  await page.getByLabel('Playing').selectOption('classic');
  await rows('Recent Matches').filter({ hasText: 'None found.' }).waitFor();
  await rows('Waiting for You').getByRole('link').click();
  await move(page, 1);
  await see(page, 'Zoë', '.players');
});

scenario('a spectator who comes back is taken on to the rematch', async (world) => {
  await world.startServer();
  const host = await world.visit();
  const guest = await joinAs(world, await invite(host), 'bob');
  await move(host, 5);
  const address = host.url();
  const spectator = await world.visit(address);
  await see(spectator, 'to move');
  await spectator.goto(`${world.url}healthz`);
  await guest.keyboard.press('q');
  await guest.getByRole('dialog').getByRole('button', { name: 'Resign' }).click();
  for (const page of [host, guest]) await press(page, 'Rematch');
  await move(guest, 1);
  await spectator.goto(address);
  await square(spectator, 1, 'X').waitFor();
  await see(await world.visit(address), 'Watch the rematch', 'main a');
});

scenario('a keypad gets no board, and typed keys arrive once or are explained', async (world) => {
  const rule = '\\n   |   |   \\n-----------\\n   |   |   \\n';
  const board = `   |   |   \\n 7 | 8 | 9 ${rule} 4 | 5 | 6 ${rule} 1 | 2 | 3 \\n   |   |   \\n>`;
  const games = join(world.folder, 'games');
  mkdirSync(games);
  writeFileSync(
    join(games, 'keypad.asm'),
    `.ORIG x3000\nLEA R0, GRID\nPUTS\nNEXT GETC\nOUT\nBR NEXT\nGRID .STRINGZ "${board}"\n.END\n`,
  );
  writeFileSync(join(games, 'keypad.game'), 'seats { name: "X" } ignored_keys: ""');
  await world.startServer('--games', games);
  const page = await world.visit();
  await page.getByLabel('Game').selectOption('keypad');
  await press(page, 'Play Now');
  await see(page, '7 | 8 | 9', 'pre');
  assert.ok(await page.locator('.board').isHidden());

  const paste = (text) =>
    page.getByLabel('Keyboard').evaluate((field, pasted) => {
      const event = new ClipboardEvent('paste', { clipboardData: new DataTransfer() });
      event.clipboardData.setData('text', pasted); // Firefox gives the event a new one.
      field.dispatchEvent(event);
    }, text);
  await paste('caf\u00E9');
  await see(page, 'only ASCII', '.remark');
  if (isFirefox) {
    await page.getByLabel('Keyboard').pressSequentially('hi'); // Its driver has no input method.
  } else {
    const method = await page.context().newCDPSession(page);
    for (const text of ['h', 'hi'])
      await method.send('Input.imeSetComposition', { text, selectionStart: 1, selectionEnd: 1 });
    await method.send('Input.insertText', { text: 'hi' });
  }
  await paste(`${'a'.repeat(100)}\r\nb`);
  await page.locator('.terminal pre').press('Z');
  await see(page, 'bZ', 'pre');
  assert.ok(
    (await page.locator('.terminal pre').textContent()).endsWith(`>hi${'a'.repeat(100)}\nbZ`),
  );
});

scenario('axe finds nothing on any view, light or dark', async (world) => {
  await world.startServer('--uploads');
  const host = await world.visit();
  const link = await invite(host);
  await expectAccessible(host, 'inviting');
  const guest = await world.visit();
  await see(guest, 'waiting', '.matches');
  await expectAccessible(guest, 'the lobby');
  await guest.goto(link);
  await expectAccessible(guest, 'an invitation');
  await press(guest, 'Join the Match');
  await move(host, 5);
  await press(host, 'Machine');
  await press(host, 'UPDATEBOARD');
  await expectAccessible(host, 'a match and its machine');
  await press(host, 'Resign');
  await expectAccessible(host, 'a dialog');
  await host.getByRole('dialog').getByRole('button', { name: 'Resign' }).click();
  await see(guest, 'You win');
  await expectAccessible(guest, 'a finished match');
  await guest.goto(`${world.url}#/match/`);
  await expectAccessible(guest, 'a dead end');
  await press(guest, 'Start a Game');
  await press(guest, 'Play the LC-2');
  await press(guest, 'Solo');
  await guest.getByRole('menuitem', { name: 'Options' }).click();
  await expectAccessible(guest, 'solo, with a menu open');
});
