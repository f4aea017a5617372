// The page as the public would meet it: through the nginx example, with TLS, on a cluster.
import assert from 'node:assert/strict';
import { invite, joinAs, move, scenario, see, square } from './harness.mjs';
import { freePort } from './programs.mjs';

scenario('a game behind nginx goes on when its node is lost', async (world) => {
  const port = await freePort();
  const flags = ['--store', await world.startDatabase(), '--lease', '4s', '--heartbeat', '2s'];
  flags.push('--trusted-proxy', '127.0.0.1', '--public-url', `https://127.0.0.1:${port}/ttt/`);
  const startNode = async (http) => {
    [world.address, world.http] = ['127.0.0.1:0', http];
    await world.startServer(...flags);
    return world.server;
  };
  // The second starts later, so the first has both the match and its players.
  const first = await startNode('127.0.0.1:0');
  const pages = [world.http, `127.0.0.1:${await freePort()}`];
  await world.startNginx(port, pages);
  const { url } = world;
  const host = await world.visit();
  const link = await invite(host);
  assert.ok(link.startsWith(`${url}#/join/`), link);
  const guest = await joinAs(world, link, 'bob');
  await move(host, 1);
  await move(guest, 4);

  await startNode(pages[1]);
  world.url = url;
  await first.kill();
  await move(host, 2);
  await move(guest, 5);
  await move(host, 3);
  await see(host, 'You win!');
  await square(guest, 4, 'O').waitFor();

  const visitor = await world.visit();
  await visitor.getByLabel('Player').fill('BO');
  await see(visitor, /v bob.*X won/, '.matches');
});
