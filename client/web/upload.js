// Hosting a program of one's own, from files that are chosen or dropped anywhere on the page.
import { showDialog } from './dialogs.js';
import { button, element, titledWindow } from './dom.js';
import { UPLOAD_PREFIX } from './protocol.js';
import { newSeat } from './seats.js';

/** @import { App } from './main.js' */

/** @typedef {{name: string, bytes: Uint8Array}} Loaded */

export const SOURCE_IS_OPEN = 'Anyone who can watch can read the program’s source.';

const PIECE_BYTES = 800;
const MOST_FILES = 32;
const LONGEST_NAME = 200;

/** @param {string} text */
const refuse = (text) => showDialog('That Cannot Be Hosted', [element('p', {}, text)]);

/** @param {Loaded} file */
function isProgram({ name, bytes }) {
  // Without its zeros, UTF-16 reads like the rest.
  const text = new TextDecoder().decode(bytes.filter((byte) => byte !== 0));
  return /\.(obj|hex|bin)$/i.test(name) || (/\.asm$/i.test(name) && /^[^;]*\.ORIG/im.test(text));
}

/** @param {Loaded[]} files */
function programsAmong(files) {
  const sources = files.filter(({ name }) => /\.asm$/i.test(name));
  const whole = sources.filter(isProgram);
  // A source comes before what was assembled from it, and the server says what a lone one lacks.
  if (whole.length > 0) return whole;
  return sources.length === 1 ? sources : files.filter(isProgram);
}

/** @param {Loaded[]} files */
function piecesOf(files) {
  const pieces = [];
  for (const { name, bytes } of files) {
    for (let at = 0; at <= bytes.length; at += PIECE_BYTES) {
      const piece = btoa(String.fromCharCode(...bytes.subarray(at, at + PIECE_BYTES)));
      pieces.push({ file: name, piece, first: pieces.length === 0 });
    }
  }
  return pieces;
}

/**
 * @param {File[]} files
 * @param {number | undefined} mostBytes
 */
function objectionTo(files, mostBytes) {
  if (mostBytes === undefined) return 'The server has not answered yet.';
  if (mostBytes === 0)
    return 'This server takes no uploads; its operator can allow them with --uploads.';
  if (files.length > MOST_FILES) return `An upload may have at most ${MOST_FILES} files.`;
  if (files.some(({ name }) => new Blob([name]).size > LONGEST_NAME))
    return `A file’s name may have at most ${LONGEST_NAME} bytes.`;
  const bytes = files.reduce((sum, { size }) => sum + size, 0);
  return bytes > mostBytes
    ? `An upload may have at most ${mostBytes.toLocaleString('en')} bytes.`
    : '';
}

/**
 * @param {App} app
 * @param {File[]} chosen
 * @param {boolean} isPublic
 */
async function host(app, chosen, isPublic) {
  const objection = objectionTo(chosen, app.link.maxUploadBytes);
  if (objection) return refuse(objection);
  const read = async (/** @type {File} */ file) => ({
    name: file.name,
    bytes: new Uint8Array(await file.arrayBuffer()),
  });
  const files = await Promise.all(chosen.map(read)).catch(() => null);
  if (!files) return refuse('That cannot be read. Choose files, not a folder.');
  const [program, another] = programsAmong(files);
  if (!program) return refuse('A program is an .asm, .obj, .hex or .bin file.');
  if (another) return refuse(`${program.name} and ${another.name} are both programs; choose one.`);
  const game = UPLOAD_PREFIX + program.name.replace(/\.\w+$/, '');
  newSeat(
    'host',
    { game, public: isPublic },
    piecesOf([program, ...files.filter((file) => file !== program)]),
  );
  return app.go('#/new');
}

/** @param {App} app */
export function takeDroppedFiles(app) {
  addEventListener('dragover', (event) => {
    if (event.dataTransfer?.types.includes('Files')) event.preventDefault();
  });
  addEventListener('drop', (event) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length === 0) return;
    event.preventDefault();
    void host(app, files, document.querySelector('#public-upload:checked') !== null);
  });
}

/** @param {App} app */
export function uploadWindow(app) {
  const isPublic = element('input', { type: 'checkbox', id: 'public-upload' });
  const chooser = element('input', { type: 'file', multiple: '', hidden: '' });
  chooser.addEventListener('change', () => {
    const files = [...(chooser.files ?? [])];
    chooser.value = ''; // So that the same file can be chosen again, once it is mended.
    if (files.length > 0) void host(app, files, isPublic.checked);
  });
  return titledWindow(
    'Your Own Program',
    'upload',
    element(
      'p',
      {},
      `Drop an LC\u20112 program here, with any files that it includes and its manifest. ${SOURCE_IS_OPEN}`,
    ),
    element('label', { class: 'check' }, isPublic, 'List its match for everyone'),
    element(
      'div',
      { class: 'buttons' },
      button('Choose Files…', () => chooser.click()),
    ),
    chooser,
  );
}
