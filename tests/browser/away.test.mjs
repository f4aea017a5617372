// Nobody loses a game that they never saw: tabs that are hidden, frozen, closed or on another view.
import assert from 'node:assert/strict';
import {
  chromiumScenario,
  expectAccessible,
  expectInView,
  freeze,
  invite,
  joinAs,
  move,
  newTab,
  PHONE,
  press,
  resign,
  scenario,
  see,
  square,
  until,
} from './harness.mjs';

const call = (page) => page.locator('#summons a').filter({ hasText: 'is waiting for you' });
const seatRow = (page) => page.getByRole('region', { name: 'Your Seats' }).getByRole('link');

/** Joins from a terminal, which plays these keys and then waits. */
async function terminalJoins(world, link, keys = '') {
  const friend = world.ttt(keys, 'join', link.split('/').at(-1), '--name', 'bob');
  await friend.line('err', 'match: ');
  return friend;
}

chromiumScenario(
  'a hidden tab and the tab in front both call, until one answers',
  async (world) => {
    await world.startServer();
    const hidden = await world.visitWithRealTabs();
    const link = await invite(hidden);
    const front = await newTab(hidden.context(), world.url);
    await until(hidden, () => document.hidden);
    await terminalJoins(world, link, '1');

    await until(hidden, () => document.title.startsWith('Your turn'));
    await see(front, 'bob is waiting for you', '#summons');
    assert.match(await front.title(), /^Your opponent is waiting/);
    await hidden.bringToFront();
    await until(front, () => !document.querySelector('#summons a'));
    await move(hidden, 5);
    await square(hidden, 1, 'O').waitFor();

    await front.bringToFront();
    await call(front).click();
    await move(front, 9);
    assert.equal(await call(front).count(), 0);
  },
);

chromiumScenario('a frozen page is called for, and wakes to the match as it is', async (world) => {
  await world.startServer();
  const frozen = await world.visitWithRealTabs();
  await press(frozen, 'Play Now');
  await see(frozen, 'Waiting for an opponent');
  const front = await newTab(frozen.context(), `${world.url}#/watch`);
  const wake = await freeze(frozen);
  const title = await frozen.title();
  world.ttt('1', 'play', '--name', 'bob');
  await see(front, 'bob is waiting for you', '#summons');
  assert.equal(await frozen.title(), title, 'no script of the page has run');

  await wake();
  await frozen.bringToFront();
  await move(frozen, 5);
  await square(frozen, 1, 'O').waitFor();
});

chromiumScenario(
  'a host whose page is frozen loses nothing, and is told on waking',
  async (world) => {
    await world.startServer('--grace', '1s');
    const host = await world.visitWithRealTabs();
    await host.getByLabel('Clock').selectOption('5 min');
    const link = await invite(host);
    await newTab(host.context(), 'about:blank');
    const wake = await freeze(host);
    const guest = await joinAs(world, link, 'bob');
    await see(guest, /^X has \d:\d\d to make a first move/, '.countdown');
    await press(guest, 'Call It Off');
    await see(guest, 'no result', '.status');

    await wake();
    await host.bringToFront();
    await see(host, 'no result: X made no first move', '.status');
    assert.deepEqual(await host.locator('.clock').allTextContents(), ['5:00', '5:00']);
  },
);

scenario('both screens count a first move down, in a rematch too', async (world) => {
  await world.startServer();
  const host = await world.visit();
  await host.getByLabel('Clock').selectOption('5 min');
  const guest = await joinAs(world, await invite(host), 'bob');
  await see(host, /^You have 4:\d\d to make a first move/, '.countdown');
  await see(guest, /^X has 4:\d\d/, '.countdown');
  assert.deepEqual(await guest.locator('.clock').allTextContents(), ['5:00', '5:00']);
  assert.ok(await guest.getByRole('button', { name: 'Call It Off' }).isHidden());
  await move(host, 5);
  await see(guest, 'You have', '.countdown');
  await move(guest, 1);
  await host.locator('.countdown').waitFor({ state: 'hidden' });

  await resign(guest);
  for (const page of [host, guest]) await press(page, 'Rematch');
  await see(guest, 'You have', '.countdown');
  await see(host, 'X has', '.countdown');
  await press(host, 'Lobby');
  await see(guest, /away, no result in \d+ s/, '.players');
});

scenario('a host is called from any view, through a reload, for every seat', async (world) => {
  await world.startServer();
  const host = await world.visit();
  const links = [];
  while (links.length < 2) {
    links.push(await invite(host));
    await press(host, 'Lobby');
  }
  await press(host, 'Play the LC-2');
  await press(host, 'Solo');
  await see(host, 'Wins: 0');
  await host.reload();
  for (const link of links) await terminalJoins(world, link);
  await call(host).nth(1).waitFor();
  await host.goto(`${world.url}#/watch`);
  await host.reload();
  await call(host).nth(1).click();
  await move(host, 5);
  assert.equal(await call(host).count(), 1);
});

scenario(
  'a live seat comes first on a phone, and a missed call says how it ended',
  async (world) => {
    await world.startServer();
    const first = await world.visit(world.url, PHONE);
    const friend = await terminalJoins(world, await invite(first), '1');
    await move(first, 5);
    await see(first, 'Your turn.');
    const home = await newTab(first.context(), 'about:blank');
    await first.close();
    await home.goto(world.url);
    await expectInView(seatRow(home).filter({ hasText: 'Go on as X against bob' }));
    await expectInView(call(home));

    await friend.kill();
    const resumed = world.ttt('q', 'resume');
    await call(home).click();
    await move(home, 9);
    await resumed.exit;
    await see(home, 'You win');
    await press(home, 'Lobby');
    await see(home, 'Recent Matches');
    assert.ok(await home.getByRole('region', { name: 'Your Seats' }).isHidden());

    const link = await invite(home);
    await press(home, 'Lobby');
    const guest = await joinAs(world, link, 'cy');
    await call(home).waitFor();
    await resign(guest);
    await see(home, /You missed the end of your match with cy\. .+/, '#summons');
    await home.reload();
    await seatRow(home).filter({ hasText: 'You were X against cy' }).waitFor();
    await see(home, 'You missed', '#summons');
    await expectAccessible(home, 'a missed call');
    await press(home, 'OK');
    await home.getByRole('region', { name: 'Your Seats' }).waitFor({ state: 'hidden' });
    assert.equal(await home.locator('#summons').textContent(), '');
  },
);

scenario('a player who leaves the queue is told, and can wait again', async (world) => {
  await world.startServer();
  const page = await world.visit();
  await page.getByLabel('Clock').selectOption('5 min');
  await press(page, 'Play Now');
  await see(page, 'Waiting for an opponent');
  await press(page, 'Lobby');
  await see(page, 'You have left the queue', '#summons');
  assert.equal(await seatRow(page).count(), 0);
  await press(page, 'Wait Again');
  await see(page, 'Waiting for an opponent');
  assert.equal(await page.locator('#summons').textContent(), '');
  world.ttt('', 'play', '--clock', '300');
  await move(page, 5);
  await press(page, 'Lobby');
  await call(page).waitFor();
  assert.doesNotMatch(await page.locator('#summons').textContent(), /queue/);
});

scenario('a series outlasts a closed tab, and a notice goes with its cause', async (world) => {
  await world.startServer();
  const host = await world.visit();
  const guest = await joinAs(world, await invite(host), 'bob');
  await press(host, 'Copy');
  await see(host, 'Your turn.');
  await host.keyboard.press('5');
  await move(guest, 1);
  await resign(guest);
  await see(host, 'You win');
  const address = guest.url();
  const back = await newTab(guest.context(), 'about:blank');
  await guest.close();
  await see(host, 'Your opponent has left', '.remark');
  await back.goto(address);
  await see(back, 'bob (you)');
  await host.getByText('Your opponent has left').waitFor({ state: 'detached' });
  for (const page of [host, back]) await press(page, 'Rematch');
  await move(back, 1);
  await see(host, '1 won');

  await press(back, 'Lobby');
  await seatRow(back).filter({ hasText: 'Go on as X against anonymous' }).waitFor();
});
