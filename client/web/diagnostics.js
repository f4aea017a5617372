// The assembler's errors and warnings. On a terminal, a caret under a line of source points at the
// fault. Here the fault is marked within the line, so that lines can wrap on a narrow screen.
import { element } from './dom.js';

const CARET = /^\s*\^$/;

/** @param {string} messages */
export function diagnostics(messages) {
  const lines = messages.trimEnd().split('\n');
  const blocks = lines.flatMap((line, at) => {
    if (CARET.test(line)) return [];
    const under = lines[at + 1] ?? '';
    if (!CARET.test(under)) return element('p', {}, line);
    const characters = [...line];
    const before = characters.slice(0, under.length - 1).join('');
    const [, word = '', after = ''] = /^([^\s,]*)(.*)/s.exec(line.slice(before.length)) ?? [];
    return element('pre', {}, before.trimStart(), element('mark', {}, word || ' '), after);
  });
  return element('div', { class: 'diagnostics' }, ...blocks);
}
