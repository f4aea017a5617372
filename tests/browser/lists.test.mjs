// Finding something to play or watch: the lobby's lists, invites, TV and replays.
import assert from 'node:assert/strict';
import {
  expectAccessible,
  expectInView,
  fontSizeOf,
  invite,
  joinAs,
  move,
  PHONE,
  PHONE_SIDEWAYS,
  press,
  resign,
  scenario,
  see,
  square,
} from './harness.mjs';

const region = (page, name) => page.getByRole('region', { name });

/** Two terminals, which play these keys and then wait for more. */
async function startGame(world, { x, o = '', xKeys = '', oKeys = '', flags = [] }) {
  const host = world.ttt(xKeys, 'host', '--name', x, ...flags);
  const guest = world.ttt(oKeys, 'join', await host.line('err', 'invite: '), '--name', o);
  return { host, guest, match: await guest.line('err', 'match: ') };
}

scenario(
  'TV fills a big screen, leaves stalled games for play, and waits for a replay',
  async (world) => {
    await world.startServer();
    const tv = await world.visit(`${world.url}#/watch`, {
      viewport: { width: 1920, height: 1080 },
    });
    await see(tv, 'No game is on');
    await expectInView(tv.locator('.qr'));
    await expectAccessible(tv, 'TV with no game');
    await press(tv, 'Lobby');

    const lively = await startGame(world, { x: 'lively' });
    const star = await startGame(world, { x: 'star' });
    await startGame(world, { x: 'stalled' });
    world.ttt('', 'watch', star.match);
    await see(tv, '1 watching', '.matches');
    const onlooker = await world.visit(`${world.url}#/watch/${lively.match}`);
    await see(onlooker, '1 watching');
    for (let count = 0; count < 2; ++count)
      await world.ttt('', 'watch', star.match).line('err', 'match: ');
    await see(tv, '3 watching', '.matches');
    await tv.clock.install();
    await press(tv, 'Watch TV');
    await see(tv, 'star', '.players');
    assert.ok((await expectInView(tv.locator('.board'))).height > 850);
    assert.ok((await fontSizeOf(tv.locator('.players'))) > 40);
    await expectAccessible(tv, 'TV');

    await see(onlooker, '2 watching');
    lively.host.process.stdin.write('5');
    await see(tv, 'lively', '.players');
    await square(tv, 5, 'X').waitFor();
    lively.guest.process.stdin.write('q');
    await see(tv, 'Key 2 of 2');
    await tv.keyboard.press('ArrowLeft');
    await see(tv, 'Key 1 of 2');
    await tv.clock.runFor(4000);
    await press(tv, 'Earlier key');
    await see(tv, 'The start');
    await tv.keyboard.press('End');
    await tv.clock.runFor(10_000);
    await see(tv, 'star', '.players');
  },
);

scenario('TV passes over a game that it may not watch', async (world) => {
  await world.startServer('--max-spectators', '1');
  await startGame(world, { x: 'open' });
  world.ttt('', 'watch', (await startGame(world, { x: 'full' })).match);
  const tv = await world.visit();
  await see(tv, '1 watching', '.matches');
  await press(tv, 'Watch TV');
  await see(tv, 'open', '.players');
});

scenario('a search, its page and a replay are in the address', async (world) => {
  await world.startServer();
  const names = { x: 'Bartholomew Featherstonehaugh II', o: 'Priya Venkataraghavan-Smithson' };
  for (let count = 0; count < 21; ++count)
    await world.ttt('q', 'solo', '--name', `priya ${count}`).exit;
  await startGame(world, { ...names, xKeys: '127', oKeys: '456' }).then(({ host }) => host.exit);
  await world.ttt('q', 'solo', '--name', 'zed').exit;
  const page = await world.visit(world.url, PHONE);
  const recent = region(page, 'Recent Matches');
  await see(page, 'zed', '.matches');
  await page.getByLabel('Player').fill('priya');
  await recent.getByText('zed').waitFor({ state: 'detached' });
  await recent.getByText(names.o).scrollIntoViewIfNeeded();
  for (const name of Object.values(names)) await expectInView(recent.getByText(name));

  const more = recent.getByRole('button', { name: 'More' });
  await more.click();
  const place = await more.boundingBox();
  await see(page, 'Page 2');
  await more.click();
  await see(page, 'Page 3');
  assert.deepEqual(await more.boundingBox(), place);
  await expectAccessible(page, 'a later page');
  await recent.getByRole('link', { name: 'priya 0' }).click();
  await see(page, 'priya 0', '.players');
  await page.goBack();
  await see(page, 'Page 3');
  assert.equal(await page.getByLabel('Player').inputValue(), 'priya');

  await page.getByLabel('Player').fill('barth');
  await recent.getByText(names.x).click();
  await see(page, 'Key 6 of 6');
  for (const key of ['Home', 'ArrowRight', 'ArrowRight', 'ArrowRight', 'ArrowLeft'])
    await page.keyboard.press(key);
  await page.waitForURL(/\?key=2$/);
  await page.reload();
  await see(page, 'Key 2 of 6');
  await square(page, 2, 'empty').waitFor();
});

scenario(
  'a page of a list whose matches have all ended gives way to the one before',
  async (world) => {
    await world.startServer();
    const oldest = world.ttt('', 'solo', '--name', 'oldest');
    await oldest.line('err', 'match: ');
    await Promise.all(
      Array.from({ length: 10 }, () => world.ttt('', 'solo').line('err', 'match: ')),
    );
    const page = await world.visit();
    await press(page, 'More');
    await see(page, 'oldest', '.matches');
    oldest.process.stdin.write('q');
    await region(page, 'Live Matches').getByRole('link').nth(9).waitFor();
  },
);

scenario('a replay shows the clocks as they stood', async (world) => {
  await world.startServer();
  const host = await world.visit();
  await host.getByLabel('Clock').selectOption('1 min + 2');
  const guest = await joinAs(world, await invite(host), 'bob');
  for (const [at, number] of [1, 4, 2, 5, 3].entries()) await move(at % 2 ? guest : host, number);
  await see(host, 'Key 5 of 5');
  const clocks = () => host.locator('.clock').allTextContents();
  const atTheEnd = await clocks();
  await host.keyboard.press('ArrowLeft');
  await see(host, 'Key 4 of 5');
  assert.equal((await clocks())[1], atTheEnd[1], 'O made no later move');
  await host.keyboard.press('Home');
  await see(host, 'The start');
  assert.deepEqual(await clocks(), ['1:00', '1:00']);
  assert.notDeepEqual(atTheEnd, ['1:00', '1:00']);
});

scenario('an invite is checked before a seat is promised', async (world) => {
  await world.startServer();
  const host = await world.visit();
  await host.getByLabel('Your name').fill('ann');
  await host.getByRole('checkbox').check();
  const code = (await invite(host)).split('/').at(-1);
  const guest = await world.visit(`${world.url}#/join/ZZZZZZ`);
  await see(guest, 'unknown or has expired');
  assert.equal(await guest.getByLabel('Invite code').inputValue(), 'ZZZZZZ');
  await expectAccessible(guest, 'an unknown invite');
  await guest.getByLabel('Invite code').fill(code);
  await press(guest, 'Join');
  await see(guest, 'ann has kept a seat for you.');
  await press(host, 'Call It Off');
  await see(guest, 'called off');

  await press(host, 'Lobby');
  const link = await invite(host);
  await guest.goto(`${link.slice(0, -3)}-%20${link.slice(-3).toLowerCase()}.`);
  await press(guest, 'Join the Match');
  await move(host, 5);
  await resign(guest);
  await see(await world.visit(link), /already been used|unknown or has expired/);
});

scenario('a phone shows what most people came for first, upright or sideways', async (world) => {
  await world.startServer('--uploads');
  for (const phone of [PHONE, PHONE_SIDEWAYS]) {
    await world.ttt('5', 'play').line('err', 'match: ');
    const page = await world.visit(world.url, phone);
    await see(page, 'classic', 'select');
    await expectInView(page.getByRole('button', { name: 'Play Now' }));
    const waiting = region(page, 'Waiting for You').getByRole('link');
    await waiting.waitFor();
    const [row, upload, search, name] = await Promise.all(
      [
        waiting,
        region(page, 'Your Own Program'),
        page.getByLabel('Player'),
        page.getByLabel('Your name'),
      ].map((each) => each.boundingBox()),
    );
    assert.ok(row.y < search.y && search.y < upload.y);
    assert.equal(search.height, name.height);
    await waiting.click();
    await see(page, 'Your turn.');
    await expectInView(page.locator('.board'));
    await expectInView(page.locator('.status'));
  }
});
