// Safari's engine. Playwright drives only its own build of WebKit, so this speaks WebDriver to Debian's.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { freePort, onPath, PATIENCE_MS, Programs } from './programs.mjs';

const world = new Programs();
let session = `http://127.0.0.1:${await freePort()}/session`;

async function command(path, body, method = 'POST') {
  const reply = await fetch(session + path, { method, body: body && JSON.stringify(body) });
  const { value } = await reply.json();
  assert.ok(reply.ok, `${path} ${JSON.stringify(body)}: ${value?.error}`);
  return value;
}

/** These wait for the element. */
async function find(xpath) {
  const found = await command('/element', { using: 'xpath', value: xpath });
  return `/element/${Object.values(found)[0]}`;
}
const click = async (xpath) => command(`${await find(xpath)}/click`, {});
const shown = (xpath) => `${xpath}[not(ancestor-or-self::*[@hidden])]`;
const type = async (xpath, text) => command(`${await find(shown(xpath))}/value`, { text });
const press = (label) => click(shown(`//button[.="${label}"]`));
const see = (text, within = '') => find(`//main${within}[contains(., "${text}")]`);
const square = (number, mark) => `//button[starts-with(@aria-label, "Square ${number}, ${mark}")]`;

async function move(number, mark) {
  await see('Your turn.', '//*[@class="status"]');
  await click(square(number, 'empty'));
  await find(square(number, mark));
}

before(async () => {
  const screen = world.run([onPath('Xvfb'), '-displayfd', '1', '-screen', '0', '1280x1024x24']);
  const env = {
    PATH: process.env.PATH,
    HOME: world.folder,
    DISPLAY: `:${await screen.line('out', '')}`,
  };
  world.run([onPath('WebKitWebDriver'), `--port=${new URL(session).port}`], { env });
  // It says nothing when it is ready.
  const signal = AbortSignal.timeout(PATIENCE_MS);
  while (!(await fetch(new URL('/status', session)).catch(() => signal.throwIfAborted())));
  const alwaysMatch = { acceptInsecureCerts: true, timeouts: { implicit: PATIENCE_MS } };
  session += `/${(await command('', { capabilities: { alwaysMatch } })).sessionId}`;

  const port = await freePort();
  await world.startServer(
    '--trusted-proxy',
    '127.0.0.1',
    '--public-url',
    `https://127.0.0.1:${port}/ttt/`,
  );
  await world.startNginx(port, [world.http]);
});

after(async () => {
  await command('', undefined, 'DELETE').finally(() => world.end());
});

test('it plays a terminal behind nginx, through a reload and a crash', async () => {
  const { url } = world;
  const terminal = world.ttt('1 2 7', 'host', '--name', 'ann', '--clock', '600');
  await command('/url', { url: await terminal.line('err', 'link: ') });
  await type('//label[contains(., "Your name")]/input', 'bob');
  await press('Join the Match');
  await move(4, 'O');
  await command('/refresh', {});
  await see('bob (you)');
  await world.server.kill();
  await find('//*[@id="trouble" and contains(., "Reconnecting")]');
  await world.startServer('--trusted-proxy', '127.0.0.1', '--public-url', url);
  world.url = url;
  await move(5, 'O');
  await move(6, 'O');
  await see('You win!');
  assert.equal(await terminal.line('err', 'result: '), 'O (played)');
  await press('Machine');
  await see('Key 6 ran');
});

test('it finds a waiting player, and is asked before resigning', async () => {
  const terminal = world.ttt('5', 'play', '--name', 'Cy');
  await terminal.line('err', 'match: ');
  await command('/url', { url: `${world.url}#/` });
  await type('//input[@type="search"]', 'cY');
  await see('None found.');
  await click('//li[@data-open]/a');
  await move(1, 'O');
  await press('Resign');
  await click('//dialog//button[.="Resign"]');
  assert.equal(await terminal.line('err', 'result: '), 'X (quit)');
});

test('it invites with a QR code, and plays the LC-2', async () => {
  await command('/url', { url: `${world.url}#/` });
  await press('Invite a Friend');
  await find('//canvas[contains(@class, "qr") and @width > 20]');
  await press('Call It Off');
  await press('Lobby');
  await press('Play the LC-2');
  await press('Solo');
  await see('Wins: 0');
});
