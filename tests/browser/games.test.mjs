// Boards that manifests describe, and programs in seats.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { layoutOfBoard, readPosition } from '../../client/web/cells.js';
import {
  drop,
  expectAccessible,
  expectInView,
  joinAs,
  move,
  PHONE,
  press,
  scenario,
  see,
  sourceDir,
  square,
} from './harness.mjs';

const dialogField = (page, label) => page.getByRole('dialog').getByLabel(label);

test('boards are read as in the shared cases', () => {
  const cases = JSON.parse(readFileSync(join(sourceDir, 'tests/data/board_cases.json'), 'utf8'));
  const defaults = {
    keys: '',
    first_key_prompt: '',
    playable: '123456789',
    marks: 'XO',
    line_length: 0,
  };
  for (const { name, board, display, cells, keys, last_move, winning_line } of cases) {
    const { shown = [], ...read } =
      readPosition(layoutOfBoard({ ...defaults, ...board }), display) ?? {};
    assert.deepEqual(
      [shown.join(''), read.keys ?? [], read.lastMove ?? [], read.winningLine ?? []],
      [cells, keys, last_move, winning_line],
      name,
    );
  }
});

scenario('ultimate takes one tap a move on a phone, to its end', async (world) => {
  await world.startServer();
  const bot = world.ttt(
    '',
    'host',
    '--open',
    '--game',
    'ultimate',
    '--player',
    'medium',
    '--name',
    'ro',
  );
  await bot.line('err', 'invite: ');
  const page = await world.visit(world.url, PHONE);
  await page
    .getByRole('link', { name: /ro \[bot\].*play now/ })
    .first()
    .click();
  await see(page, 'Your turn.', '.status');
  await see(page, 'sends your opponent', '.rules');
  await see(page, /Board \d, square \d: X\. Play goes to board \d\./, '#announcer');
  await expectInView(page.locator('.board'));
  assert.ok((await expectInView(page.locator('.board .last'))).width >= 34);
  await expectAccessible(page, 'ultimate');

  const marks = page.locator('.board button[data-shape=circle]');
  const next = page.locator('.board [aria-disabled=false], .replay:visible').first();
  for (let made = 0; await next.evaluate((node) => node.matches('button')); ++made) {
    await next.click();
    await marks.nth(made).waitFor();
  }
  assert.ok(await page.locator('.rules').isHidden());
  await see(page, 'ro [bot] (X) wins.', '.status');
  assert.ok((await page.locator('.group.winning').count()) >= 3);
});

scenario('someone who waits can play the LC-2 instead, and have a rematch', async (world) => {
  await world.startServer();
  const page = await world.visit();
  await press(page, 'Play Now');
  await press(page, 'Play the LC-2 Instead');
  await dialogField(page, 'Level').selectOption('hard');
  await press(page, 'Play');
  await see(page, 'LC-2 hard [bot]', '.players');
  for (const number of [1, 2, 4]) await move(page, number);
  await square(page, 7, 'O, last move, winning line').waitFor();
  await press(page, 'Rematch');
  await square(page, 1, 'X, last move').waitFor();
});

scenario('the LC-2 plays itself for a spectator', async (world) => {
  await world.startServer();
  const page = await world.visit();
  await press(page, 'Play the LC-2');
  await dialogField(page, 'Game').selectOption('vanish');
  await expectAccessible(page, 'the choice of an opponent');
  await press(page, 'Watch It Play Itself');
  await page.locator('.board [data-shape=circle]').waitFor();
});

scenario('a player that is dropped on the page takes the other seat', async (world) => {
  await world.startServer('--uploads');
  const page = await world.visit();
  await see(page, 'Your Own Program');
  const source = execFileSync(join(process.env.TTT_BIN_DIR, 'lc2'), ['starter', '--player']);
  await drop(page, { 'first.asm': String(source) });
  await press(page, 'Play Against It');
  await see(page, 'first [bot]', '.players');
  await move(page, 5);
  await square(page, 1, 'O').waitFor();
  assert.ok(await page.getByRole('button', { name: 'Source' }).isHidden());
});

scenario('an upload gets the board that its manifest describes', async (world) => {
  await world.startServer('--uploads');
  const host = world.ttt('3 3 3', 'host', '--program', join(sourceDir, 'docs/examples/nim.asm'));
  const page = await joinAs(world, await host.line('err', 'link: '), 'bob');
  for (const stick of [5, 10])
    await page.getByRole('button', { name: `Stick ${stick}, empty` }).click();
  await page.getByRole('button', { name: 'Stick 15, empty' }).click();
  await see(page, 'You win!');
});
