// What follows the '#' in the page's address: a route, such as #/match/ID, and then the details of
// the view, such as ?key=3. Nothing there reaches a server's log or a chat program's preview.

const LONGEST_ID = 40;
const QUIET_MS = 400; // Browsers stop a page that rewrites its address many times a second.

let unwritten = '';
let quietTimer = 0;

/** @param {string} text */
function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

export function readAddress() {
  const [route, query] = location.hash.split('?');
  const [, kind = '', rest = ''] = route.split('/');
  // People write dashes and spaces in a code, and chat programs leave punctuation after a link.
  const id = decoded(rest)
    .replace(/[\s\p{Pd}]/gu, '')
    .replace(/[^0-9a-z].*/i, '')
    .slice(0, LONGEST_ID);
  return { kind, id, details: new URLSearchParams(query) };
}

function write() {
  if (unwritten) history.replaceState(null, '', unwritten);
  unwritten = '';
}

function writeAndStayQuiet() {
  quietTimer = unwritten ? setTimeout(writeAndStayQuiet, QUIET_MS) : 0;
  write();
}

/**
 * Keeps details of the view in the address, so that Back, a reload and a copied link restore them.
 * @param {Record<string, string>} changes An empty value removes that detail.
 */
export function noteInAddress(changes) {
  const [route, query] = (unwritten || location.hash).split('?');
  const details = new URLSearchParams(query);
  for (const [name, value] of Object.entries(changes)) {
    if (value) details.set(name, value);
    else details.delete(name);
  }
  unwritten = [route || '#/', String(details)].filter(Boolean).join('?');
  if (!quietTimer) writeAndStayQuiet();
}

/**
 * Changes the address, and leaves showing its view to the caller.
 * @param {string} hash
 * @param {boolean} isReplacing The address before is not one to go Back to.
 */
export function setAddress(hash, isReplacing) {
  write();
  if (isReplacing || hash === location.hash) history.replaceState(null, '', hash);
  else history.pushState(null, '', hash);
}

addEventListener('click', write, { capture: true }); // The click may follow a link.
addEventListener('popstate', () => (unwritten = ''));
