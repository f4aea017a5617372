// The files that someone chose or dropped, each with its path, and with folders opened.

/** @typedef {{path: string, file: File, isInFolder: boolean}} Chosen */

const MOST_ENTRIES = 1000;

/** @param {string} path Such as .git, and what file managers leave behind. */
const isHidden = (path) => /(^|\/)\./.test(path);

const tooMany = () => new Error(`A folder may hold at most ${MOST_ENTRIES} files.`);

/**
 * @param {File[]} files From a file field.
 * @returns {Chosen[]}
 */
export function chosenFiles(files) {
  const chosen = files
    .map((file) => ({
      path: file.webkitRelativePath || file.name,
      file,
      isInFolder: Boolean(file.webkitRelativePath),
    }))
    .filter(({ path, isInFolder }) => !isInFolder || !isHidden(path.replace(/^[^/]*\//, '')));
  if (chosen.length > MOST_ENTRIES) throw tooMany();
  return chosen;
}

/** @param {FileSystemDirectoryEntry} folder */
async function entriesOf(folder) {
  const reader = folder.createReader();
  const entries = [];
  while (entries.length <= MOST_ENTRIES) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) break;
    entries.push(...batch.filter(({ name }) => !isHidden(name)));
  }
  return entries;
}

/**
 * It must be called during the drop event, after which the browser empties the transfer.
 * @param {DataTransfer} transfer
 * @returns {Promise<Chosen[]>}
 */
export async function droppedFiles(transfer) {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some(({ isDirectory }) => isDirectory)) return chosenFiles([...transfer.files]);
  const chosen = [];
  for (const entry of entries) {
    if (entries.length > MOST_ENTRIES) throw tooMany();
    if (entry.isDirectory) {
      entries.push(...(await entriesOf(/** @type {FileSystemDirectoryEntry} */ (entry))));
    } else {
      const path = entry.fullPath.slice(1);
      /** @type {File} */
      const file = await new Promise((resolve, reject) =>
        /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject),
      );
      chosen.push({ path, file, isInFolder: path.includes('/') });
    }
  }
  return chosen;
}
