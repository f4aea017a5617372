// Real programs, each started on loopback for one test and ended after it.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  chownSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const sourceDir = fileURLToPath(new URL('../..', import.meta.url));
export const PATIENCE_MS = 60_000;
const binDir = process.env.TTT_BIN_DIR ?? join(sourceDir, 'build/bin');
const PATH = `${process.env.PATH}:/usr/sbin`;
const NOBODY = 65534;

export const onPath = (name) =>
  execFileSync('sh', ['-c', `command -v ${name}`], { env: { PATH } })
    .toString()
    .trim();

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

class Program {
  out = '';
  err = '';

  constructor(words, folder, options) {
    const env = { PATH, XDG_STATE_HOME: folder };
    this.process = spawn(resolve(binDir, words[0]), words.slice(1), { env, ...options });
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

  async kill() {
    this.process.kill('SIGKILL');
    await this.exit;
  }
}

export class Programs {
  folder = mkdtempSync(join(tmpdir(), 'ttt-'));
  address = '127.0.0.1:0';
  http = '127.0.0.1:0';
  #folders = [this.folder];
  #programs = [];

  run(words, options = {}) {
    this.#programs.push(new Program(words, this.folder, options));
    return this.#programs.at(-1);
  }

  /** A later one takes the same ports and store. */
  async startServer(...flags) {
    this.server = this.run(['ttt-server', '--listen', this.address, '--http', this.http, ...flags]);
    this.address = await this.server.line('out', 'listening tcp ');
    this.http = await this.server.line('out', 'listening http ');
    this.url = `${flags.includes('--tls-cert') ? 'https' : 'http'}://${this.http}/`;
  }

  ttt(keys, ...words) {
    const client = this.run(['ttt', ...words, '--server', this.address]);
    client.process.stdin.write(keys);
    return client;
  }

  makeCertificate() {
    const [chain, key] = ['chain.pem', 'key.pem'].map((name) => join(this.folder, name));
    const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test';
    execFileSync('openssl', [...request.split(' '), '-out', chain, '-keyout', key], {
      stdio: 'ignore',
    });
    return ['--tls-cert', chain, '--tls-key', key];
  }

  /** The example in deploy/, in front of the first of `pages` that is up. */
  async startNginx(port, pages) {
    this.makeCertificate();
    const site = readFileSync(join(sourceDir, 'deploy/nginx.conf'), 'utf8')
      .replace('listen 443', `listen 127.0.0.1:${port}`)
      .replaceAll('/etc/ttt', this.folder)
      .replaceAll('127.0.0.1:7380', 'nodes');
    const servers = pages.map((page, at) => `server ${page} ${at > 0 ? 'backup' : ''};`);
    const paths = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
      (kind) => `${kind}_temp_path ${this.folder}/${kind};`,
    );
    const file = join(this.folder, 'nginx.conf');
    writeFileSync(
      file,
      `daemon off; pid ${file}.pid; error_log stderr notice; events {}
       http { access_log off; ${paths.join(' ')} upstream nodes { ${servers.join(' ')} } ${site} }`,
    );
    await this.run([onPath('nginx'), '-e', 'stderr', '-c', file]).line('err', '.*start worker');
    this.url = `https://127.0.0.1:${port}/ttt/`;
  }

  /** Returns its URL. PostgreSQL refuses to run as root, and Debian keeps it off the PATH. */
  async startDatabase() {
    const cwd = mkdtempSync(join(tmpdir(), 'ttt-'));
    this.#folders.push(cwd);
    const options = process.getuid() === 0 ? { cwd, uid: NOBODY, gid: NOBODY } : { cwd };
    if (options.uid) chownSync(cwd, NOBODY, NOBODY);
    const debian = '/usr/lib/postgresql';
    const find = (name) =>
      existsSync(debian) ? join(debian, readdirSync(debian).at(-1), 'bin', name) : onPath(name);
    await this.run([find('initdb'), '--no-sync', '--no-locale', '-U', 'ttt', 'data'], options).exit;
    const port = await freePort();
    const words = [find('postgres'), '-D', 'data', '-h', '127.0.0.1', '-p', port, '-k', ''];
    await this.run(words, options).line('err', '.*ready to accept');
    return `postgresql://ttt@127.0.0.1:${port}/postgres`;
  }

  /** The last first, so that nothing loses what it depends on. */
  async end() {
    for (const program of this.#programs.reverse()) {
      program.process.kill('SIGTERM');
      await program.exit;
    }
    for (const folder of this.#folders) rmSync(folder, { recursive: true });
  }
}
