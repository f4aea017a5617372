// An event as sentences.
import { counted, describeClock } from './words.js';

/** @import { Place, Standing, Tournament } from './protocol.js' */

/** @param {Tournament} event */
export const isOver = ({ phase }) => phase === 'PHASE_FINISHED';

/** @param {Tournament} event */
export const titleOf = ({ title, game, arena_ms: length }) =>
  title || `${game} ${length > 0 ? 'arena' : 'round robin'}`;

/** @param {Tournament} event */
export function termsOf({ game, arena_ms: length, clock }) {
  const time = length % 60_000 === 0 ? `${length / 60_000} min` : `${length / 1000} s`;
  const format = length > 0 ? `${time} arena` : 'round robin';
  return [game, format, clock && `clock ${describeClock(clock)}`].filter(Boolean).join(' · ');
}

/**
 * @param {Tournament} event
 * @param {number} nowMs By the server's clock.
 */
export function whatIsLeft(event, nowMs) {
  if (isOver(event)) return 'Finished';
  if (event.phase === 'PHASE_WAITING') return 'Starting soon';
  if (event.arena_ms === 0) return `${counted(event.games_left, 'game')} left`;
  const seconds = Math.max(Math.ceil((Number(event.ends_unix_ms) - nowMs) / 1000), 0);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')} left`;
}

/** @param {Tournament} event */
export const sizeOf = ({ entrants, games_played: games }) =>
  `${counted(entrants, 'entrant')} · ${counted(games, 'game')} played`;

/**
 * The standings may be newer than the place that the entrant was last sent.
 * @param {Standing} own
 * @param {Tournament} event
 */
export const latestOf = (own, { standings }) => standings.find(({ tag }) => tag === own.tag) ?? own;

/**
 * @param {Tournament} event
 * @param {Place | undefined} place
 * @param {boolean} isPlayingHere
 */
export function describePlace(event, place, isPlayingHere) {
  if (place?.removed) return 'The organiser has removed you from this event.';
  const own = place?.standing && latestOf(place.standing, event);
  if (isOver(event)) {
    if (!own) return 'The event is over.';
    return `The event is over. You are number ${own.rank}, with ${counted(own.points, 'point')}.`;
  }
  if (!own) return canEnter(event) ? '' : 'This round robin has started, so nobody more can enter.';
  if (place.standing?.paused) return 'You are paused, and will not be paired.';
  if (!isPlayingHere) return 'You have entered, but your matches do not open in this tab.';
  if (event.phase === 'PHASE_WAITING')
    return 'You are in. Your first match opens here when the event starts.';
  return 'Waiting for your next match…';
}

/** @param {Tournament} event */
export const canEnter = (event) =>
  event.phase === 'PHASE_WAITING' || (event.arena_ms > 0 && !isOver(event));
