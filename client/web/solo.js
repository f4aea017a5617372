// The menus and dialogs of solo. Each item only presses a key; its check mark, its wording and
// whether it is greyed all come from the screen that the LC-2 printed.
import { showDialog } from './dialogs.js';
import { element } from './dom.js';

/** @import { Item, Menu } from './menus.js' */
/** @import { SoloScreen } from './screen.js' */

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
  if (now.isOver && !before.isOver) {
    const scores = now.scores && element('p', { class: 'scores' }, now.scores);
    showDialog(now.message, [scores], [['New Game', () => press('n')], ['Close']]);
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
