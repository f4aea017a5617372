// The menus and dialogs of solo. Each item only presses a key; its check mark, its wording and
// whether it is greyed all come from the screen that the LC-2 printed.
import { showDialog } from './dialogs.js';
import { element } from './dom.js';

/** @import { Item, Menu } from './menus.js' */
/** @import { SoloScreen } from './screen.js' */

const TOUCH_DELAY_MS = 1000;

let wasTouched = false;
let waitingDialog = 0;
addEventListener('pointerdown', ({ pointerType }) => (wasTouched = pointerType === 'touch'));

export const dropSoloNews = () => clearTimeout(waitingDialog);

/**
 * The screen speaks to the player, which a spectator is not.
 * @param {SoloScreen} screen
 */
export const messageForSpectators = ({ message }) =>
  ({ 'You win!': 'The player wins.', 'I win!': 'The LC-2 wins.' })[message] ??
  (/\b(you|I)\b/i.test(message) ? '' : message);

/**
 * Between games, the program would answer a move with a complaint in place of the result.
 * @param {SoloScreen} screen
 * @param {string} key
 */
export const isOutOfPlace = ({ isOver }, key) => isOver && /^[1-9r]$/.test(key);

/**
 * @param {() => SoloScreen | null} screen
 * @param {() => boolean} takesKeys
 * @param {(key: string) => void} press
 * @returns {Menu[]}
 */
export function soloMenus(screen, takesKeys, press) {
  /** @type {(key: string, label: Item['label'], more?: Partial<Item>) => Item} */
  const item = (key, label, more) => ({
    key,
    label,
    choose: () => press(key),
    isEnabled: takesKeys,
    ...more,
  });
  const level = (/** @type {string} */ label) =>
    item(label[0].toLowerCase(), label, {
      isOneOfSeveral: true,
      isChecked: () => screen()?.level === label.toLowerCase(),
    });
  return [
    { title: 'Game', items: [item('n', 'New Game'), item('a', 'About Solo…'), item('q', 'Quit')] },
    { title: 'Level', items: ['Easy', 'Hard', 'Perfect'].map(level) },
    {
      title: 'Options',
      items: [
        item('r', 'Reverse Positions', { isEnabled: () => takesKeys() && !screen()?.isOver }),
        item('c', 'Let Me Cheat', { isChecked: () => screen()?.playerCheats === true }),
        item('k', 'Let the LC-2 Cheat', { isChecked: () => screen()?.computerCheats === true }),
        item('s', () => (screen()?.scores ? 'Hide Scores' : 'Show Scores')),
      ],
    },
  ];
}

/**
 * @param {SoloScreen} before
 * @param {SoloScreen} now
 * @param {(key: string) => void} press
 */
export function showSoloNews(before, now, press) {
  dropSoloNews();
  if (now.isOver && !before.isOver) {
    const scores = now.scores && element('p', { class: 'scores' }, now.scores);
    const show = () =>
      showDialog(now.message, [scores], [['New Game', () => press('n')], ['Close']]);
    // It would open under the finger, and take its next tap.
    if (wasTouched) waitingDialog = setTimeout(show, TOUCH_DELAY_MS);
    else show();
  } else if (now.playerCheats > before.playerCheats || now.computerCheats > before.computerCheats) {
    showDialog('Cheating', [element('p', {}, now.message)]);
  }
}

/**
 * What a screen reader cannot see of a change. Turning cheating on has a message of its own.
 * @param {SoloScreen} before
 * @param {SoloScreen} now
 */
export function describeSettings(before, now) {
  if (now.level !== before.level) return `Level: ${now.level}.`;
  if (now.scores !== before.scores) return now.scores || 'The scores are hidden.';
  const hasStopped =
    now.playerCheats < before.playerCheats || now.computerCheats < before.computerCheats;
  return hasStopped ? 'That cheating is off.' : '';
}
