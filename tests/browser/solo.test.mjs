import assert from 'node:assert/strict';
import { isFirefox, PHONE, press, scenario, see, square } from './harness.mjs';

const item = (page, name) => page.locator('[role=menu] > li').filter({ hasText: name });

async function choose(page, menu, name) {
  await page.getByRole('menuitem', { name: menu, exact: true }).click();
  await item(page, name).click();
}

const awaitItem = (page, name, attribute) =>
  item(page, name).and(page.locator(attribute)).waitFor({ state: 'attached' });

const marks = (page) =>
  page.locator('.board button').evaluateAll((all) => all.map((each) => each.dataset.shape));

async function startSolo(world, options) {
  await world.startServer();
  const page = await world.visit(world.url, options);
  await press(page, 'Play the LC-2');
  await press(page, 'Solo');
  await see(page, 'Wins: 0', '.scores');
  return page;
}

/** Takes the first free square, and returns its number. */
async function moveAnywhere(page) {
  const number = (await marks(page)).indexOf('none') + 1;
  await square(page, number).click();
  await square(page, number, 'O').waitFor();
  return number;
}

scenario('every item of the solo menus works', async (world) => {
  const page = await startSolo(world);
  for (const level of ['Hard', 'Easy', 'Perfect']) {
    await choose(page, 'Level', level);
    await awaitItem(page, level, '[aria-checked=true]');
    assert.equal(await page.locator('[role=menuitemradio][aria-checked=true]').count(), 1);
  }

  await choose(page, 'Options', 'Hide Scores');
  await page.locator('main .scores').waitFor({ state: 'hidden' });
  await choose(page, 'Options', 'Show Scores');
  await see(page, 'Wins: 0', '.scores');

  for (const [name, meaning] of [
    ['Let Me Cheat', 'You may now'],
    ['Let the LC-2 Cheat', 'I may now'],
  ]) {
    await choose(page, 'Options', name);
    await see(page, meaning, 'dialog');
    await page.keyboard.press('Enter');
    await awaitItem(page, name, '[aria-checked=true]');
    await choose(page, 'Options', name);
    await awaitItem(page, name, '[aria-checked=false]');
  }

  const taken = await moveAnywhere(page);
  await choose(page, 'Options', 'Reverse Positions');
  await square(page, taken, 'the computer').waitFor();
  assert.equal((await marks(page))[taken - 1], 'square');

  while (!(await page.getByRole('dialog').isVisible())) await moveAnywhere(page);
  await see(page, /You win!|I win!|Cat Game!/, 'dialog');
  await press(page, 'Close');
  await awaitItem(page, 'Reverse Positions', '[aria-disabled=true]');
  await choose(page, 'Game', 'New Game');
  await awaitItem(page, 'Reverse Positions', '[aria-disabled=false]');
  assert.ok(!(await marks(page)).includes('circle'));

  await choose(page, 'Game', 'About Solo');
  await see(page, 'Circles (O) for you', 'pre');
  assert.equal(await page.locator('dialog img').count(), 2);
  await press(page, 'OK');

  await choose(page, 'Game', 'Quit');
  await press(page, 'Quit');
  await see(page, 'The match ended with no result.');
  await awaitItem(page, 'New Game', '[aria-disabled=true]');
});

/** Opens About, and returns each size that the last letter of each line had, in order. */
async function sizesInAbout(page) {
  await page.evaluate(() => {
    window.sizes = { 'grow-text': [], 'snake-text': [] };
    const note = () => {
      for (const [line, seen] of Object.entries(window.sizes)) {
        const size = parseInt(document.querySelector(`.${line} span:last-child`)?.style.fontSize);
        if (size >= 0 && seen.at(-1) !== size) seen.push(size);
      }
    };
    new MutationObserver(note).observe(document.body, { subtree: true, attributes: true });
  });
  await choose(page, 'LC-2', 'About Tic-Tac-Toe');
  await page.waitForFunction(() => {
    const snake = window.sizes['snake-text'];
    return snake.at(-1) === 12 && snake.at(-2) !== 10;
  });
  return page.evaluate(() => window.sizes);
}

scenario('About grows one line and snakes the other, unless motion is reduced', async (world) => {
  const page = await startSolo(world);
  assert.deepEqual(await sizesInAbout(page), {
    'grow-text': [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12],
    'snake-text': [0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 16, 14, 12],
  });
  if (isFirefox) return; // Its driver cannot change that preference.
  const still = await world.visit(world.url, { reducedMotion: 'reduce' });
  assert.deepEqual(await sizesInAbout(still), { 'grow-text': [12], 'snake-text': [12] });
});

scenario('the menus work by keyboard, and fit a phone', async (world) => {
  const page = await startSolo(world, { viewport: { width: 340, height: 640 } });
  await page.getByRole('menuitem', { name: 'LC-2' }).focus();
  for (const key of ['ArrowRight', 'ArrowRight', 'ArrowDown', 'ArrowDown', 'Enter']) {
    await page.keyboard.press(key);
  }
  await see(page, 'Level: hard', 'pre');

  await press(page, 'Machine');
  await see(page, 'Key 1 ran');
  await page.getByRole('menuitem', { name: 'Options' }).click();
  const box = await page.getByRole('menu', { name: 'Options' }).boundingBox();
  assert.ok(box.x >= 0 && box.x + box.width <= 340);
  const { scrollWidth, clientWidth } = await page
    .locator('html')
    .evaluate((root) => ({ scrollWidth: root.scrollWidth, clientWidth: root.clientWidth }));
  assert.ok(scrollWidth === clientWidth && clientWidth <= 340, `${scrollWidth} of ${clientWidth}`);
});

scenario('the result stays, however the last square is tapped again', async (world) => {
  const page = await startSolo(world, PHONE);
  while ((await page.locator('.status').textContent()) !== 'Game over.') {
    const number = (await marks(page)).indexOf('none') + 1;
    await square(page, number).evaluate((button) => {
      for (let count = 0; count < 2; ++count) button.click(); // Faster than any answer can come.
    });
    await square(page, number, 'O').waitFor();
  }
  await press(page, 'Close');
  await square(page, 1).dispatchEvent('click');
  await page.keyboard.press('2');
  await choose(page, 'Game', 'Quit');
  await press(page, 'Quit');
  await see(page, 'no result');
  const taps = (await marks(page)).filter((shape) => shape === 'circle').length;
  await see(page, `Key ${taps + 1} of ${taps + 1}: O pressed q`);
});
