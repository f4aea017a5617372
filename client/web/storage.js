// The browser's storage, which may be forbidden or full.

/**
 * If storage fails, play goes on, and only a reload loses anything.
 * @template T
 * @param {() => T} use
 */
export function attempt(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}
