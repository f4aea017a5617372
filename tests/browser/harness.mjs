// The real server, terminal client and Chromium, each started for one test and ended after it.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';

export const sourceDir = fileURLToPath(new URL('../..', import.meta.url));
const binDir = process.env.TTT_BIN_DIR ?? join(sourceDir, 'build/bin');
const PATIENCE_MS = 60_000;

const browser = await chromium.launch({
  executablePath:
    process.env.TTT_CHROMIUM ?? execFileSync('sh', ['-c', 'command -v chromium']).toString().trim(),
  args: ['--disable-gpu', '--disable-quic'],
});
after(() => browser.close());

class Program {
  out = '';
  err = '';

  constructor(words, folder) {
    const env = { PATH: process.env.PATH, XDG_STATE_HOME: folder };
    this.process = spawn(join(binDir, words[0]), words.slice(1), { env });
    this.process.stdout.on('data', (bytes) => (this.out += bytes));
    this.process.stderr.on('data', (bytes) => (this.err += bytes));
    this.exit = once(this.process, 'close').then(([code]) => code);
  }

  /** The rest of the first line that starts so. */
  async line(stream, start) {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    for (;;) {
      const found = this[stream].match(new RegExp(`^${start}(.*)\n`, 'm'));
      if (found) return found[1];
      await once(this.process[`std${stream}`], 'data', { signal });
    }
  }
}

class World {
  folder = mkdtempSync(join(tmpdir(), 'ttt-'));
  address = '127.0.0.1:0';
  http = '127.0.0.1:0';
  complaints = [];
  #programs = [];
  #contexts = [];

  run(...words) {
    this.#programs.push(new Program(words, this.folder));
    return this.#programs.at(-1);
  }

  /** A later one takes the same ports and store. */
  async startServer(...flags) {
    this.server = this.run('ttt-server', '--listen', this.address, '--http', this.http, ...flags);
    this.address = await this.server.line('out', 'listening tcp ');
    this.http = await this.server.line('out', 'listening http ');
    this.url = `${flags.includes('--tls-cert') ? 'https' : 'http'}://${this.http}/`;
  }

  async killServer() {
    this.server.process.kill('SIGKILL');
    await this.server.exit;
  }

  ttt(keys, ...words) {
    const client = this.run('ttt', ...words, '--server', this.address);
    client.process.stdin.write(keys);
    return client;
  }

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
    for (const program of this.#programs) program.process.kill('SIGTERM');
    await Promise.all(this.#programs.map((program) => program.exit));
    rmSync(this.folder, { recursive: true });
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
