// A program of one's own, as people really have it on their disks, and on a phone.
import assert from 'node:assert/strict';
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { PlaceFinder } from '../../client/web/places.js';
import {
  chromiumScenario,
  drop,
  expectInView,
  fontSizeOf,
  joinAs,
  PHONE,
  press,
  scenario,
  see,
  sourceDir,
} from './harness.mjs';

const example = (name) => readFileSync(join(sourceDir, 'tests/data/eff4b64', name), 'utf8');

const PROJECT = {
  'hello.asm': '.ORIG x3000\n.INCLUDE "parts/greet.asm" ; .INCLUDE "not/this.asm"\n.END\n',
  'hello.game': 'seats { name: "X" }',
  'parts/greet.asm': 'LEA R0, TEXT\nPUTS\nGETC\nHALT\n.INCLUDE "../data/text.asm"\n',
  'data/text.asm': 'TEXT .STRINGZ "hello; from a subfolder"\n',
};

async function lobbyWithUploads(world, options) {
  await world.startServer('--uploads');
  const page = await world.visit(world.url, options);
  await see(page, 'Drop an LC');
  return page;
}

scenario('includes are found among loose files, and a wrong file is named', async (world) => {
  const page = await lobbyWithUploads(world);
  const big = 'x'.repeat(2 << 20);
  for (const [files, why] of [
    [{ 'prog.asm.txt': '.ORIG x3000' }, 'prog.asm.txt has an extra ending; rename it to prog.asm.'],
    [{ 'photo.jpg': big }, 'photo.jpg is not a program'],
    [{ 'photo.asm': `GIF89a${big}` }, 'photo.asm is a picture'],
    [{ 'a.asm': '.ORIG x3000', 'notes.pdf': big }, 'notes.pdf has 2,097,152 bytes'],
    [{ 'a.asm': '.ORIG x3000', 'b.asm': '.orig x3000' }, 'a.asm and b.asm are both programs'],
  ]) {
    await drop(page, files);
    await see(page, why, 'dialog');
    await press(page, 'OK');
  }
  const loose = Object.entries(PROJECT).map(([path, text]) => [path.split('/').at(-1), text]);
  await drop(page, Object.fromEntries(loose));
  await see(page, 'hello; from a subfolder', 'pre');
});

chromiumScenario('a folder is hosted, chosen or dropped, whatever else it holds', async (world) => {
  const page = await lobbyWithUploads(world);
  const folder = join(world.folder, 'project');
  const clutter = {
    'old/hello.asm': '.ORIG x3000',
    'video.mp4': 'x'.repeat(2 << 20),
    '.git/x.asm': '',
  };
  for (const [path, text] of Object.entries({ ...PROJECT, ...clutter })) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  await page.locator('[webkitdirectory]').setInputFiles(folder);
  await see(page, 'hello; from a subfolder', 'pre');

  await press(page, 'Lobby');
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [folder], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await session.send('Input.dispatchDragEvent', { type, x: 200, y: 200, data });
  await see(page, 'hello; from a subfolder', 'pre');
});

scenario('on a phone, errors, the invite and a game with no board can be read', async (world) => {
  const host = await lobbyWithUploads(world, PHONE);
  const [nim, manifest] = [example('nim.asm'), example('nim.game')];
  const mistake = `${' '.repeat(40)}LD R0, A_LABEL_THAT_IS_NOWHERE_IN_THIS_PROGRAM_AT_ALL`;
  await drop(host, { 'nim.asm': `.ORIG x3000\n${mistake}\n.END\n` });
  await press(host, 'Host It as a Game');
  await expectInView(host.locator('.diagnostics mark'));
  await expectInView(host.locator('.diagnostics p').first());

  await drop(host, { 'nim.asm': nim.replace('.END', '.FILL xFE00\n.END'), 'nim.game': manifest });
  await see(host, /nim\.asm:\d+:\d+: warning: /, 'dialog');
  await expectInView(host.locator('dialog mark'));
  await press(host, 'OK');
  await see(host, 'Send this to your opponent');
  await expectInView(host.locator('.share input'));
  const guest = await joinAs(world, await host.locator('.share input').inputValue(), 'bob');
  await see(host, 'Your turn.');
  await expectInView(host.getByLabel('Keyboard'));
  await expectInView(host.locator('.status'));
  assert.ok((await fontSizeOf(host.locator('.terminal pre'))) >= 14);

  await host.locator('.status').click();
  await host.keyboard.press('3');
  await see(guest, 'Your turn.');
  await press(guest, 'Copy');
  await guest.keyboard.press('2');
  await see(host, 'Your turn.');
});

scenario('the line found for each instruction of solo is the assembler’s', async (world) => {
  cpSync(join(sourceDir, 'emu/programs'), world.folder, { recursive: true });
  assert.equal(await world.run(['lc2', 'asm', 'solo.asm'], { cwd: world.folder }).exit, 0);
  const linesOf = (name) => readFileSync(join(world.folder, name), 'utf8').trimEnd().split('\n');
  const included = ['lib', 'solo'].flatMap((folder) =>
    readdirSync(join(world.folder, folder)).map((name) => `${folder}/${name}`),
  );
  const places = new PlaceFinder(
    new Map(['solo.asm', ...included].map((name) => [name, linesOf(name)])),
  );
  let [label, offset, checked] = ['', 0, 0];
  for (const row of linesOf('solo.lst')) {
    const [, number, labelHere, mnemonic] = / \( *(\d+)\) (\S*) +(\S+)/.exec(row);
    if (labelHere) [label, offset] = [labelHere, 0];
    const line = places.lineAt(`${label}+${offset++}`);
    if (mnemonic.startsWith('.')) continue;
    assert.equal(line?.number, Number(number), row);
    ++checked;
  }
  assert.ok(checked > 300);
});
