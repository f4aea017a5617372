// Being remembered, and an event from its making to its podium.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import {
  expectAccessible,
  expectInView,
  invite,
  isFirefox,
  joinAs,
  move,
  PHONE,
  press,
  resign,
  scenario,
  see,
} from './harness.mjs';

const dialogButton = (page, name) =>
  page.getByRole('dialog').getByRole('button', { name, exact: true });

scenario('two friends see their record, and a link carries one to a phone', async (world) => {
  await world.startServer('--store', 'none');
  const ann = await world.visit();
  await ann.getByLabel('Your name').fill('Sam');
  const bob = await joinAs(world, await invite(ann), 'Sam');
  await resign(bob);
  await press(ann, 'Lobby');
  await bob.goto(await invite(ann));
  await press(bob, 'Join the Match');
  await see(ann, 'Against this opponent: 1 won, 0 drawn, 0 lost.');
  const tags = await ann.locator('.players .tag').allTextContents();
  assert.equal(new Set(tags).size, 2);

  await ann.goto(`${world.url}#/me`);
  await see(ann, `v Sam${tags[1]}`);
  await expectAccessible(ann, 'my matches');
  await press(ann, 'Use Another Device…');
  const link = await ann.getByRole('dialog').locator('input').inputValue();
  const phone = await world.visit(link, PHONE);
  await press(phone, 'That Is Me');
  await see(phone, `Sam${tags[0]}`, '.status');
  assert.ok(phone.url().endsWith('#/me'));
  await bob.goto(link);
  await see(bob, 'It replaces who you are');
  await press(bob, 'That Is Me');
  await see(bob, 'unknown, used', 'dialog');
});

scenario('an arena runs from one link, and its wall ends on the podium', async (world) => {
  await world.startServer('--store', `${world.folder}/s.db`);
  const organiser = await world.visit();
  await organiser.getByRole('option', { name: 'vanish' }).first().waitFor({ state: 'attached' });
  await press(organiser, 'Hold an Event');
  await organiser.getByRole('dialog').getByLabel('Title').fill('Club night');
  await organiser.getByRole('dialog').getByLabel('Game').selectOption('classic');
  await dialogButton(organiser, 'Create').click();
  await see(organiser, 'Anyone with this can enter');
  const link = await organiser.locator('.share input').inputValue();
  const wall = await world.visit(link.replace('/event/', '/wall/'), {
    viewport: { width: 1920, height: 1080 },
  });
  const phone = await world.visit(link, PHONE);
  await phone.getByLabel('Your name').fill('=ann');
  await expectInView(phone.getByRole('button', { name: 'Enter the Event' }));
  await press(phone, 'Enter the Event');
  await see(phone, 'You are in.');
  await expectAccessible(phone, 'an event');
  const terminal = world.ttt('4 5', 'event', 'join', link, '--name', 'bob');
  await terminal.line('err', 'joined: ');
  await press(organiser, 'Start');

  await move(phone, 1);
  await expectInView(wall.locator('.stage .board'));
  await expectInView(wall.locator('.qr'));
  await expectAccessible(wall, 'the wall');
  await world.server.kill();
  await world.startServer('--store', `${world.folder}/s.db`);
  await move(phone, 2);
  await move(phone, 3);
  await see(phone, 'You win!');
  await see(phone, 'bob (X) to move.'); // The next match has opened by itself.
  await see(wall, /^1=ann #\w{5}2100$/, '.standings tr');

  await press(organiser, 'End…');
  await dialogButton(organiser, 'End It').click();
  await see(wall, /^=ann/, '.podium [data-rank="1"]');
  if (!isFirefox) {
    const [download] = await Promise.all([
      wall.waitForEvent('download'),
      press(wall, 'Games as CSV'),
    ]);
    const printed = world.ttt('', 'event', 'games', link, '--csv');
    await printed.exit;
    assert.equal(readFileSync(await download.path(), 'utf8'), printed.out);
    assert.match(printed.out, /"'=ann"/);
  }
  await wall.getByRole('link', { name: /2–0/ }).click();
  await see(wall, '=ann (X) wins.');
});
