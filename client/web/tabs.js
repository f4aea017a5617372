// Which seats this browser's other tabs are sitting in. The server cannot say: a tab that was closed
// on a dead link still looks present there.

const ANSWER_MS = 300;

// Safari has none before 15.4, and then no tab hears of another.
const others = 'BroadcastChannel' in globalThis ? new BroadcastChannel('ttt.tabs') : null;
let heldToken = '';

others?.addEventListener('message', ({ data }) => {
  if (data.isAsking && heldToken) others?.postMessage({ held: heldToken });
});

/** @param {string} token Empty for none. */
export function hold(token) {
  heldToken = token;
}

/** @returns {Promise<Set<string>>} Their tokens. */
export async function heldElsewhere() {
  const held = new Set();
  const listen = (/** @type {MessageEvent} */ { data }) => held.add(data.held);
  others?.addEventListener('message', listen);
  others?.postMessage({ isAsking: true });
  await new Promise((resolve) => setTimeout(resolve, ANSWER_MS));
  others?.removeEventListener('message', listen);
  return held;
}
