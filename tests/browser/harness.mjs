// Drives the page in Chromium, or in Firefox if TTT_BROWSER says so.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { chromium, firefox } from 'playwright-core';
import { onPath, PATIENCE_MS, Programs, sourceDir } from './programs.mjs';

export { sourceDir };
export const isFirefox = process.env.TTT_BROWSER === 'firefox';

const browser = await (isFirefox
  ? firefox.launch({
      channel: 'moz-firefox', // An ordinary build, driven by WebDriver BiDi.
      executablePath: process.env.TTT_FIREFOX ?? onPath('firefox-esr'),
    })
  : chromium.launch({
      executablePath: process.env.TTT_CHROMIUM ?? onPath('chromium'),
      args: ['--disable-gpu', '--disable-quic'],
    }));
after(() => browser.close());

class World extends Programs {
  complaints = [];
  #contexts = [];

  /** A browser of its own, with nothing stored. */
  async visit(url = this.url, options = {}) {
    const context = await browser.newContext({ ignoreHTTPSErrors: true, ...options });
    this.#contexts.push(context);
    context.setDefaultTimeout(PATIENCE_MS);
    context.on('weberror', (error) => this.complaints.push(String(error.error())));
    context.on('console', (message) => {
      if (/Content Security Policy|Trusted/.test(message.text()))
        this.complaints.push(message.text());
    });
    context.on('request', (request) => {
      if (!request.url().startsWith(this.url)) this.complaints.push(`fetched ${request.url()}`);
    });
    const page = await context.newPage();
    await page.goto(url);
    return page;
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
