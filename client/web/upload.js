// Hosting a program of one's own, from files that are chosen or dropped anywhere on the page.
import { bundle, stemOf } from './bundle.js';
import { showDialog } from './dialogs.js';
import { button, element, titledWindow } from './dom.js';
import { chosenFiles, droppedFiles } from './files.js';
import { UPLOAD_PREFIX } from './protocol.js';
import { newSeat } from './seats.js';

/** @import { Part } from './bundle.js' */
/** @import { Chosen } from './files.js' */
/** @import { App } from './main.js' */

export const SOURCE_IS_OPEN = 'Anyone who can watch can read the program’s source.';

const PIECE_BYTES = 800;

/** @param {string} text */
const refuse = (text) => showDialog('That Cannot Be Hosted', [element('p', {}, text)]);

/** @param {Part[]} parts */
async function piecesOf(parts) {
  const pieces = [];
  for (const { name, file } of parts) {
    const bytes = new Uint8Array(await file.arrayBuffer());
    for (let at = 0; at <= bytes.length; at += PIECE_BYTES) {
      const piece = btoa(String.fromCharCode(...bytes.subarray(at, at + PIECE_BYTES)));
      pieces.push({ file: name, piece, first: pieces.length === 0 });
    }
  }
  return pieces;
}

/**
 * @param {App} app
 * @param {() => Chosen[] | Promise<Chosen[]>} gather
 * @param {boolean} isPublic
 */
async function host(app, gather, isPublic) {
  const mostBytes = app.link.maxUploadBytes;
  if (mostBytes === undefined) return refuse('The server has not answered yet.');
  if (mostBytes === 0)
    return refuse('This server takes no uploads; its operator can allow them with --uploads.');
  try {
    const parts = await bundle(await gather(), mostBytes);
    const game = UPLOAD_PREFIX + stemOf(parts[0].name);
    newSeat('host', { game, public: isPublic }, await piecesOf(parts));
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    return refuse(error instanceof DOMException ? `A file cannot be read. ${message}` : message);
  }
  return app.go('#/new');
}

/** @param {App} app */
export function takeDroppedFiles(app) {
  addEventListener('dragover', (event) => {
    if (event.dataTransfer?.types.includes('Files')) event.preventDefault();
  });
  addEventListener('drop', (event) => {
    const transfer = event.dataTransfer;
    if (!transfer?.files.length) return;
    event.preventDefault();
    const isPublic = document.querySelector('#public-upload:checked') !== null;
    void host(app, () => droppedFiles(transfer), isPublic);
  });
}

/** @param {App} app */
export function uploadWindow(app) {
  const isPublic = element('input', { type: 'checkbox', id: 'public-upload' });
  /**
   * @param {string} label
   * @param {'multiple' | 'webkitdirectory'} kind
   */
  const chooser = (label, kind) => {
    const field = element('input', { type: 'file', [kind]: '', hidden: '' });
    field.addEventListener('change', () => {
      const files = [...(field.files ?? [])];
      field.value = ''; // So that the same file can be chosen again, once it is mended.
      if (files.length > 0) void host(app, () => chosenFiles(files), isPublic.checked);
    });
    return [button(label, () => field.click()), field];
  };
  return titledWindow(
    'Your Own Program',
    'upload',
    element(
      'p',
      {},
      `Drop an LC\u20112 program here with its manifest and the files that it includes, or drop their folder. ${SOURCE_IS_OPEN}`,
    ),
    element('label', { class: 'check' }, isPublic, 'List its match for everyone'),
    element(
      'div',
      { class: 'buttons' },
      ...chooser('Choose Files…', 'multiple'),
      ...chooser('Choose a Folder…', 'webkitdirectory'),
    ),
  );
}
