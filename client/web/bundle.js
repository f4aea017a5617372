// Works out what to upload from the files that were chosen: which is the program, what it includes, and
// the path by which the assembler will ask for each.

/** @import { Chosen } from './files.js' */

/** @typedef {{name: string, file: File}} Part Its name is its path from the program's folder. */

const MOST_FILES = 32;
const LONGEST_NAME = 200;
const PROGRAM_KINDS = 'an .asm, .obj, .hex or .bin file';
const PICTURE = /^(\xFF\xD8\xFF|\x89PNG|GIF8|RIFF....WEBP|....ftyp)/s;

/** @param {string} path */
const folderOf = (path) => path.replace(/[^/]*$/, '');

/** @param {string} path */
const nameOf = (path) => path.slice(folderOf(path).length);

/** @param {string} path */
export const stemOf = (path) => nameOf(path).replace(/\.\w+$/, '');

/**
 * The path that an .INCLUDE means.
 * @param {string} includer
 * @param {string} included
 */
export function pathOfInclude(includer, included) {
  /** @type {string[]} */
  const parts = [];
  for (const part of (folderOf(includer) + included).split('/')) {
    if (part === '..' && parts.length > 0 && parts.at(-1) !== '..') parts.pop();
    else if (part !== '.' && part !== '') parts.push(part);
  }
  return parts.join('/');
}

/**
 * The start of a source, without its comments.
 * @param {File} file
 * @param {number} mostBytes
 */
async function codeOf(file, mostBytes) {
  const bytes = new Uint8Array(await file.slice(0, mostBytes).arrayBuffer());
  // Without its zeros, UTF-16 reads like the rest.
  const text = new TextDecoder().decode(bytes.filter((byte) => byte !== 0));
  return text.replace(/("[^"\r\n]*")|(;|\/\/).*/g, '$1');
}

/**
 * @param {Chosen[]} chosen
 * @param {number} mostBytes
 */
async function findProgram(chosen, mostBytes) {
  const sources = chosen.filter(({ path }) => /\.asm$/i.test(path));
  let programs = [];
  for (const source of sources) {
    if (/\.ORIG/i.test(await codeOf(source.file, mostBytes))) programs.push(source);
  }
  // A source comes before what was assembled from it, and the server says what a lone one lacks.
  if (programs.length === 0) programs = chosen.filter(({ path }) => /\.(obj|hex|bin)$/i.test(path));
  if (programs.length === 0 && sources.length === 1) programs = sources;
  const depthOf = (/** @type {Chosen} */ { path }) => path.split('/').length;
  const [program, another] = programs.sort((a, b) => depthOf(a) - depthOf(b));
  if (!program) throw new Error(whyNoProgram(chosen, sources));
  if (another && depthOf(another) === depthOf(program))
    throw new Error(`${program.path} and ${another.path} are both programs; choose one.`);
  return program;
}

/**
 * @param {Chosen[]} chosen
 * @param {Chosen[]} sources
 */
function whyNoProgram(chosen, sources) {
  const misnamed = chosen.find(({ path }) => /\.(asm|obj|hex|bin)\.\w+$/i.test(path))?.path;
  if (misnamed) return `${misnamed} has an extra ending; rename it to ${stemOf(misnamed)}.`;
  if (sources.length > 0) return 'None of those .asm files has an .ORIG, which starts a program.';
  if (chosen.length === 1) return `${chosen[0].path} is not a program, which is ${PROGRAM_KINDS}.`;
  return `There is no program among those files. A program is ${PROGRAM_KINDS}.`;
}

/**
 * The program, and then all that it includes.
 * @param {Chosen} program
 * @param {Chosen[]} chosen
 * @param {number} mostBytes
 */
async function withIncludes(program, chosen, mostBytes) {
  /** @type {Part[]} */
  const parts = [{ name: nameOf(program.path), file: program.file }];
  for (const part of parts) {
    if (parts.length > MOST_FILES) break;
    const code = await codeOf(part.file, mostBytes);
    for (const [, included] of code.matchAll(/\.INCLUDE[\s,]*"([^"\r\n]*)"/gi)) {
      const name = pathOfInclude(part.name, included);
      // A browser does not say which folder a file was in, unless the folder itself was chosen.
      const found =
        chosen.find(({ path }) => path === pathOfInclude(program.path, name)) ??
        chosen.find((each) => each !== program && each.path === nameOf(name));
      if (found && !parts.some((each) => each.name === name))
        parts.push({ name, file: found.file });
    }
  }
  return parts;
}

/**
 * @param {Part[]} parts
 * @param {number} mostBytes
 */
async function checkLimits(parts, mostBytes) {
  if (parts.length > MOST_FILES) throw new Error(`An upload may have at most ${MOST_FILES} files.`);
  const long = parts.find(({ name }) => new Blob([name]).size > LONGEST_NAME);
  if (long) throw new Error(`${long.name} has a name of more than ${LONGEST_NAME} bytes.`);
  if (parts.reduce((sum, { file }) => sum + file.size, 0) <= mostBytes) return;
  const { name, file } = parts.reduce((a, b) => (b.file.size > a.file.size ? b : a));
  const start = String.fromCharCode(...new Uint8Array(await file.slice(0, 12).arrayBuffer()));
  if (PICTURE.test(start)) throw new Error(`${name} is a picture, not part of a program.`);
  const [size, most] = [file.size, mostBytes].map((bytes) => bytes.toLocaleString('en'));
  throw new Error(`${name} has ${size} bytes, and a whole upload may have at most ${most}.`);
}

/**
 * Whether the files have a manifest, or the prompt that classic's manifest looks for.
 * @param {Part[]} parts
 * @param {number} mostBytes
 */
export async function isSurelyAGame(parts, mostBytes) {
  for (const { name, file } of parts) {
    if (/\.game/i.test(name) || /Which square/i.test(await codeOf(file, mostBytes))) return true;
  }
  return false;
}

/**
 * Throws an Error that says to a person why the files cannot be sent.
 * @param {Chosen[]} chosen
 * @param {number} mostBytes
 * @returns {Promise<Part[]>} The program first.
 */
export async function bundle(chosen, mostBytes) {
  const program = await findProgram(chosen, mostBytes);
  const parts = await withIncludes(program, chosen, mostBytes);
  // Files picked one by one all go, so that the server can name any that it has no use for. A folder
  // may hold anything, so only what looks like the program's manifest goes from one.
  const manifest = `${folderOf(program.path)}${stemOf(program.path)}.game`.toLowerCase();
  const isManifest = (/** @type {Chosen} */ { path }) => path.toLowerCase().startsWith(manifest);
  const others = chosen
    .filter((each) => !parts.some(({ file }) => file === each.file))
    .filter((each) => !each.isInFolder || isManifest(each))
    .sort((a, b) => Number(isManifest(b)) - Number(isManifest(a)));
  parts.push(...others.map(({ path, file }) => ({ name: nameOf(path), file })));
  await checkLimits(parts, mostBytes);
  return parts;
}
