// Which seats this browser's tabs are sitting in, and whether anyone can see those tabs. The server
// cannot say: a tab that is hidden, or was closed on a dead link, still looks present there.

const ANSWER_MS = 300;

// Safari has none before 15.4, and then no tab hears of another.
const channel = 'BroadcastChannel' in globalThis ? new BroadcastChannel('ttt.tabs') : null;
const thisTab = Math.random();
/** @type {Map<number, {held: string, isVisible: boolean, heardAt: number}>} */
const otherTabs = new Map();
let heldToken = '';
let onChange = () => {};

/** @param {string} [held] */
const tellOthers = (held = heldToken) =>
  channel?.postMessage({ tab: thisTab, held, isVisible: !document.hidden });

channel?.addEventListener('message', ({ data }) => {
  if (data.isAsking) return heldToken && tellOthers();
  if (data.held) otherTabs.set(data.tab, { ...data, heardAt: performance.now() });
  else otherTabs.delete(data.tab);
  onChange();
});
document.addEventListener('visibilitychange', () => {
  tellOthers();
  if (!document.hidden) void heldElsewhere();
});
addEventListener('pagehide', () => tellOthers(''));

/** @param {() => void} listener */
export function onTabsChanged(listener) {
  onChange = listener;
}

/** @param {string} token The seat that this tab sits in, or empty for none. */
export function hold(token) {
  heldToken = token;
  tellOthers();
  onChange();
}

export const heldHere = () => heldToken;

/** @param {string} token */
export const isOnShowElsewhere = (token) =>
  [...otherTabs.values()].some(({ held, isVisible }) => held === token && isVisible);

/**
 * Asks the other tabs afresh. A tab that is frozen or has crashed does not answer, and is forgotten.
 * @returns {Promise<Set<string>>} The tokens of their seats.
 */
export async function heldElsewhere() {
  const askedAt = performance.now();
  channel?.postMessage({ isAsking: true });
  await new Promise((resolve) => setTimeout(resolve, ANSWER_MS));
  for (const [tab, { heardAt }] of otherTabs) {
    if (heardAt < askedAt) otherTabs.delete(tab);
  }
  onChange();
  return new Set([...otherTabs.values()].map(({ held }) => held));
}
