// Drives the page in Chromium, or in Firefox if TTT_BROWSER says so.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { chromium, firefox } from 'playwright-core';
import { onPath, PATIENCE_MS, Programs, sourceDir } from './programs.mjs';

export { sourceDir };
export const isFirefox = process.env.TTT_BROWSER === 'firefox';

export const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: !isFirefox };
export const PHONE_SIDEWAYS = { ...PHONE, viewport: { width: 640, height: 340 } };

const chromiumPath = () => process.env.TTT_CHROMIUM ?? onPath('chromium');
const CHROMIUM_FLAGS = ['--disable-gpu', '--disable-quic'];

const browser = await (isFirefox
  ? firefox.launch({
      channel: 'moz-firefox', // An ordinary build, driven by WebDriver BiDi.
      executablePath: process.env.TTT_FIREFOX ?? onPath('firefox-esr'),
    })
  : chromium.launch({ executablePath: chromiumPath(), args: CHROMIUM_FLAGS }));
after(() => browser.close());

export async function newTab(context, url) {
  const page = await context.newPage();
  await page.goto(url);
  return page;
}

class World extends Programs {
  complaints = [];
  #contexts = [];

  /** A browser of its own, with nothing stored. */
  async visit(url = this.url, options = {}) {
    const context = await browser.newContext({ ignoreHTTPSErrors: true, ...options });
    this.#contexts.push(context);
    this.#listenTo(context);
    return newTab(context, url);
  }

  /**
   * A Chromium in which only the front tab is visible, as for a person. Playwright makes every tab
   * of a browser that it launches look visible, so this one is started apart and then attached to.
   */
  async visitWithRealTabs() {
    const profile = join(this.folder, 'profile');
    const flags = [
      '--headless',
      '--no-sandbox',
      '--no-first-run',
      '--disable-background-networking',
    ];
    flags.push(
      '--disable-component-update',
      '--remote-debugging-port=0',
      `--user-data-dir=${profile}`,
    );
    const program = this.run([chromiumPath(), ...CHROMIUM_FLAGS, ...flags, 'about:blank']);
    const endpoint = await program.line('err', 'DevTools listening on ');
    const attached = await chromium.connectOverCDP(endpoint, { noDefaults: true });
    this.#contexts.push(attached);
    const [context] = attached.contexts();
    this.#listenTo(context);
    return newTab(context, this.url);
  }

  #listenTo(context) {
    context.setDefaultTimeout(PATIENCE_MS);
    context.on('weberror', (error) => this.complaints.push(String(error.error())));
    context.on('console', (message) => {
      if (/Content Security Policy|Trusted/.test(message.text()))
        this.complaints.push(message.text());
    });
    context.on('request', (request) => {
      if (!request.url().startsWith(this.url)) this.complaints.push(`fetched ${request.url()}`);
    });
  }

  async end() {
    for (const context of this.#contexts) await context.close();
    await super.end();
  }
}

/** It also fails on a script error, a breach of the content policy, or a fetch from elsewhere. */
export function scenario(name, play) {
  test(name, async () => {
    const world = new World();
    try {
      await play(world);
      assert.deepEqual(world.complaints, []);
    } finally {
      await world.end();
    }
  });
}

/** For a scenario that hides or freezes a tab, which Firefox's driver cannot do. */
export function chromiumScenario(name, play) {
  if (isFirefox) test.skip(name);
  else scenario(name, play);
}

/** A hidden tab draws no frames, which is what Playwright usually polls on. */
export const until = (page, condition, argument) =>
  page.waitForFunction(condition, argument, { polling: 20 });

/** Stops a hidden tab's scripts, as a phone does. Returns what wakes it. */
export async function freeze(page) {
  await until(page, () => document.hidden);
  const session = await page.context().newCDPSession(page);
  await session.send('Page.setWebLifecycleState', { state: 'frozen' });
  return () => session.send('Page.setWebLifecycleState', { state: 'active' });
}

/** Fails unless all of it is on the screen, with no scrolling. Returns its box. */
export async function expectInView(locator) {
  await locator.waitFor();
  const box = await locator.boundingBox();
  const { width, height } = locator.page().viewportSize();
  const fits =
    box.x >= 0 && box.y >= 0 && box.x + box.width <= width && box.y + box.height <= height;
  assert.ok(fits, `${locator} is at ${JSON.stringify(box)} in ${width} by ${height}`);
  return box;
}

export const fontSizeOf = (locator) =>
  locator.evaluate((node) => parseFloat(getComputedStyle(node).fontSize));

export async function resign(page) {
  await press(page, 'Resign');
  await page.getByRole('dialog').getByRole('button', { name: 'Resign' }).click();
}

export const press = (page, name) => page.getByRole('button', { name, exact: true }).click();

/** Waits for text to be on show, in whatever `selector` names. */
export const see = (page, text, selector = 'main') =>
  page.locator(selector).filter({ hasText: text }).first().waitFor();

export const square = (page, number, mark = '') =>
  page.getByRole('button', { name: `Square ${number}, ${mark}` });

export async function move(page, number) {
  await see(page, 'Your turn.', '.status');
  await square(page, number).click();
  await square(page, number, 'empty').waitFor({ state: 'detached' });
}

export async function joinAs(world, link, name) {
  const page = await world.visit(link);
  await page.getByLabel('Your name').fill(name);
  await press(page, 'Join the Match');
  return page;
}

export async function invite(page) {
  await press(page, 'Invite a Friend');
  await see(page, 'Send this to your opponent');
  return page.locator('.share input').inputValue();
}

export async function expectAccessible(page, view) {
  await page.evaluate(
    readFileSync(join(sourceDir, 'tests/node_modules/axe-core/axe.min.js'), 'utf8'),
  );
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate(() => window.axe.run());
    const found = violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
    assert.deepEqual(found, [], `${view}, ${colorScheme}`);
  }
}

/** Drops files, given as their texts by name. */
export const drop = (page, files) =>
  page.evaluate((texts) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of Object.entries(texts))
      dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(
      new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }),
    );
  }, files);
