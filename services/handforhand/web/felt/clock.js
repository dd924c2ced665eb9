// A tournament's clock as it is shown. The server writes the clock down every 5 s, and after an
// outage goes on from its last reading. So a page must not count an outage either.

import { now, timeLeft } from "../api/time.js";
import { isClockHeld, lastOutage } from "./outage.js";

/** Whatever the heartbeats say, a clock that has not been read for this long is not running. */
const STALE_MS = 20_000;
/** The server counts an outage that ended this soon after a reading. */
const COUNTED_MS = 1000;

/** Whether it should be running, and is not known to be. @param {v1.Clock | undefined} clock */
export function isHeld(clock) {
  if (!clock?.readTime) return false;
  const readAt = Date.parse(clock.readTime);
  return isClockHeld() || lastOutage() - readAt > COUNTED_MS || now() - readAt > STALE_MS;
}

/** Milliseconds left of the level or break, by the server's count. @param {v1.Clock} clock */
export const countedLeft = (clock) =>
  isHeld(clock)
    ? Date.parse(clock.endTime ?? "") - Date.parse(clock.readTime ?? "")
    : timeLeft(clock);

let shown = { step: -1, left: 0, isStanding: false };

/**
 * The same, for the one clock that a page counts down. It has run for some seconds by the time
 * that it learns of an outage. Rather than go back, it stands until the server's count is there.
 * @param {v1.Clock} clock
 */
export function shownLeft(clock) {
  const left = countedLeft(clock);
  const lead = clock.endTime && clock.step === shown.step ? left - shown.left : -1;
  const isAhead = lead >= 0 && lead <= STALE_MS + COUNTED_MS;
  const isStanding = isHeld(clock) || (shown.isStanding && isAhead);
  shown = { step: clock.step, left: isStanding && isAhead ? shown.left : left, isStanding };
  return shown.left;
}
