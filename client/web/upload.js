// Hosting a game or playing a player of one's own, from files that are chosen or dropped anywhere on the page.
import { bundle, isSurelyAGame, stemOf } from './bundle.js';
import { showDialog } from './dialogs.js';
import { button, element, titledWindow } from './dom.js';
import { chosenFiles, droppedFiles } from './files.js';
import { fetchGamesForPrograms, OpponentChoice } from './opponents.js';
import { UPLOAD_PREFIX } from './protocol.js';
import { newSeat } from './seats.js';

/** @import { Part } from './bundle.js' */
/** @import { Chosen } from './files.js' */
/** @import { App } from './main.js' */

export const SOURCE_IS_OPEN = 'Anyone who can watch can read the program’s source.';

const PLAYER_IS_SECRET = 'Nobody can read a player’s source.';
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
 * @param {Part[]} parts
 * @param {boolean} isPublic
 */
async function send(app, parts, isPublic) {
  const name = UPLOAD_PREFIX + stemOf(parts[0].name);
  const pieces = await piecesOf(parts);
  const start = (/** @type {Record<string, unknown>} */ fields) => {
    newSeat('host', fields, pieces);
    app.go('#/new');
  };
  const hostAsGame = () => start({ game: name, public: isPublic });
  if (await isSurelyAGame(parts, app.link.maxUploadBytes ?? 0)) return hostAsGame();
  const games = await fetchGamesForPrograms(app.link);
  if (games.length === 0) return hostAsGame();
  const choice = new OpponentChoice(games, 'classic');
  const playIt = () => start({ game: choice.value.game, against: name, unlisted: !isPublic });
  return showDialog(
    'A Player or a Game?',
    [
      element(
        'p',
        {},
        `If ${parts[0].name} is a player, it will play you at this game. ${PLAYER_IS_SECRET}`,
      ),
      element('div', { class: 'choices' }, ...choice.gameFields),
    ],
    [['Play Against It', playIt], ['Host It as a Game', hostAsGame], ['Cancel']],
  );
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
    return await send(app, await bundle(await gather(), mostBytes), isPublic);
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    return refuse(error instanceof DOMException ? `A file cannot be read. ${message}` : message);
  }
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
      `Drop an LC\u20112 game here with its manifest and the files that it includes, or drop their folder. ${SOURCE_IS_OPEN}`,
    ),
    element(
      'p',
      {},
      `To play against a player of your own, drop that instead. ${PLAYER_IS_SECRET}`,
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
