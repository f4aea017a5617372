import assert from 'node:assert/strict';
import { join } from 'node:path';
import {
  invite,
  joinAs,
  move,
  press,
  resign,
  scenario,
  see,
  sourceDir,
  square,
} from './harness.mjs';

const MARKUP = '<img src=x onerror=alert(1)>';

scenario(
  'a browser plays a terminal, through a reload and a crash, with a spectator',
  async (world) => {
    await world.startServer();
    const terminal = world.ttt('1 2 7', 'host', '--name', MARKUP, '--clock', '600');
    const link = await terminal.line('err', 'link: ');
    await see(await world.visit(link), 'kept a seat'); // A preview, which must not use it up.
    const player = await joinAs(world, link, '</ul><b>bob');
    const spectator = await world.visit();
    await spectator.getByRole('link', { name: `${MARKUP} v </ul><b>bob` }).click();

    await move(player, 4);
    await square(player, 2, 'X').waitFor();
    await player.reload();
    await see(player, '</ul><b>bob (you)', '.players');
    await see(player, MARKUP, '.players');
    assert.equal(await player.locator('.players img').count(), 0);
    await square(player, 1).click({ force: true });
    await see(player, 'Square 1 cannot be played now.', '.remark');
    await player.keyboard.press('1');
    await see(player, 'Space occupied', '.remark');

    await world.server.kill();
    await see(player, 'Reconnecting', '#trouble');
    await square(player, 5).click(); // It waits for the server.
    await see(player, 'Sending your move', '.status');
    await player.locator('[data-number="5"][aria-busy=true]').waitFor();
    const clocks = await player.locator('.clock').allTextContents();
    await square(player, 9).click();
    await see(player, 'still on its way', '.remark');
    await player.waitForEvent('requestfailed', (request) => request.url().endsWith('/healthz'));
    assert.deepEqual(await player.locator('.clock').allTextContents(), clocks);
    await world.startServer();
    await square(player, 7, 'X').waitFor();
    await move(player, 6);

    await see(player, 'You win!', '.status');
    await see(spectator, '</ul><b>bob (O) wins.', '.status');
    await see(spectator, 'Square 6: O.', '#announcer');
    assert.equal(await terminal.line('err', 'result: '), 'O (played)');
    assert.equal(await terminal.exit, 0);
    assert.equal(await spectator.locator('.terminal pre').textContent(), terminal.out);

    await spectator.getByRole('slider', { name: 'Replay' }).fill('2');
    await see(spectator, 'Key 2 of 7: O pressed 4');
    await square(spectator, 2, 'empty').waitFor();
    await see(spectator, 'X to move.', '.status');
  },
);

scenario('two tabs pair, play by keyboard, resign and have a rematch', async (world) => {
  await world.startServer();
  const first = await world.visit();
  const second = await first.context().newPage();
  await second.goto(world.url);
  await press(first, 'Play Now');
  await see(first, 'Waiting for an opponent');
  await first.reload();
  await see(first, 'Waiting for an opponent');
  await press(second, 'Play Now');

  await see(first, 'Your turn.');
  await first.bringToFront();
  await square(first, 5).focus();
  await first.keyboard.press('ArrowUp');
  await first.keyboard.press('Enter');
  await square(second, 2, 'X').waitFor();
  await second.bringToFront();
  await second.keyboard.press('9');
  await square(first, 9, 'O').waitFor();
  await second.reload();
  await see(second, /O\s*anonymous \(you\)/, '.players');

  await resign(second);
  await see(first, 'You win: O resigned.');
  await press(first, 'Rematch');
  await see(second, 'X wants a rematch.', '#announcer');
  await second.locator('.status:focus').waitFor();
  await press(second, 'Rematch');
  await move(second, 1);
  await square(first, 1, 'X').waitFor();
  await see(first, '1 won');
});

scenario('a closed tab gets its seat back, and a seat taken elsewhere says so', async (world) => {
  await world.startServer();
  const host = await world.visit();
  const guest = await joinAs(world, await invite(host), 'bob');
  await move(host, 5);
  await move(guest, 1);
  const [context, address] = [host.context(), host.url()];
  await host.close();
  await see(guest, 'away, forfeits in');

  const back = await context.newPage();
  await back.goto(address);
  await see(back, '(you)');
  const other = await context.newPage();
  await other.goto(world.url);
  await other.getByRole('link', { name: 'Go on as X' }).click();
  await see(back, 'resumed elsewhere');
  await press(back, 'Take My Seat Back');
  await move(back, 9);
  await move(guest, 2);
});

scenario('a used or unknown link explains itself', async (world) => {
  await world.startServer();
  const host = await world.visit();
  const link = await invite(host);
  const guest = await joinAs(world, link, 'bob');
  await see(guest, '(you)');
  await guest.goto('about:blank');
  await guest.goto(link); // For whoever used it, it leads back to the seat.
  await see(guest, 'bob (you)');

  const late = await world.visit(`${link}).`);
  await see(late, 'already been used');
  await press(late, 'Watch This Match');
  await see(late, 'bob', '.players');
  const lost = await world.visit(`${world.url}#/match/nonsense`);
  await see(lost, 'There is no such match on this server.');
  await press(lost, 'Start a Game');
  await see(lost, 'Live Matches');
});

scenario('the machine view steps through what the last key ran', async (world) => {
  await world.startServer();
  const host = await world.visit();
  const guest = await joinAs(world, await invite(host), 'bob');
  await press(guest, 'Machine');
  await see(guest, 'Starting up ran');
  await move(host, 5);
  await see(guest, /Key 1 ran [\d,]+ instructions/);

  await press(guest, 'UPDATEBOARD');
  await see(guest, 'in UPDATEBOARD: ST', '.machine p');
  await see(guest, /^classic\.asm:\d+ .*ST R0, UPDATE_R0/, '.line');
  await see(guest, 'R1x0035', '.registers');
  await press(guest, 'Back');
  await see(guest, 'in MAIN: JSRR', '.machine p');
  await press(guest, 'Step Over');
  await see(guest, /in MAIN: LD +R2, TO_DRAWBOARD/, '.machine p');
  await press(guest, 'Step');
  await press(guest, 'Step Over'); // Over several pages of DRAWBOARD.
  await see(guest, /in MAIN: JSR +EVALBOARD/, '.machine p');

  await move(guest, 1);
  await see(guest, /in MAIN: JSR +EVALBOARD/, '.machine p');
  await press(guest, 'Latest Key');
  await see(guest, 'Key 2 ran');
  await press(guest, 'UPDATEBOARD');
  await press(guest, 'Back');
  await see(guest, 'in MAIN: JSRR', '.machine p');
  await guest.getByRole('button', { name: 'Step Over' }).evaluate((button) => {
    for (let count = 0; count < 3; ++count) button.click(); // Faster than any page can come.
  });
  await see(guest, /in MAIN: JSR +EVALBOARD/, '.machine p');
  await guest.keyboard.press('ArrowDown');
  await see(guest, 'in EVALBOARD', '.machine p');

  await guest.getByLabel('Memory at').fill('BORED');
  await press(guest, 'Show');
  await see(guest, 'neither a label', '.note');
  await guest.getByLabel('Memory at').fill('BOARD+4');
  await guest.keyboard.press('Enter');
  await see(guest, /'X'$/, '.word:first-child');
  await see(guest, 'Click a dot', '.note');

  await press(guest, 'TRAP_GETC');
  await see(guest, 'Key 2, 1 of', '.machine p');
  await press(guest, 'Back');
  await see(guest, 'Key 1, ', '.machine p');
  await press(guest, 'Step');
  await see(guest, 'Key 2, 1 of', '.machine p');
});

scenario('a program with no board is played as a terminal, over TLS', async (world) => {
  await world.startServer(
    '--games',
    join(sourceDir, 'tests/data/eff4b64'),
    ...world.makeCertificate(),
  );
  const host = await world.visit();
  await host.getByLabel('Game').selectOption('nim');
  await see(host, 'whoever takes the last one');
  const guest = await joinAs(world, await invite(host), 'bob');
  for (const page of [host, guest, host, guest, host]) {
    await see(page, 'Your turn.');
    await page.keyboard.type('3');
    await page
      .getByText('Your turn.', { exact: true })
      .and(page.locator('.status'))
      .waitFor({ state: 'detached' });
  }
  await see(guest, 'X took the last stick', 'pre');
  await see(host, 'You win!');
  assert.ok(await host.locator('.board').isHidden());
});

scenario('vanish fades the mark that goes next', async (world) => {
  await world.startServer();
  const terminal = world.ttt('1 3 4 7', 'host', '--game', 'vanish');
  const player = await joinAs(world, await terminal.line('err', 'link: '), 'bob');
  for (const number of [2, 5]) await move(player, number);
  await square(player, 1, 'faded X').waitFor();
  await move(player, 6);
  await square(player, 1, 'empty').waitFor();
  await move(player, 9);
  await square(player, 2, 'empty').waitFor();
  assert.equal(await player.locator('.board .faded').count(), 2);
});
