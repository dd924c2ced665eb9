// No control takes over the place of another under a finger.
//
// Whenever the page changes, a control that has come to be where another just was is held: it takes
// no tap until a person could have seen it. That goes for a button that replaces another or changes
// its words, a dialog that opens or closes, and a list that shifts. Nothing else waits, so the same
// button can be tapped as fast as one likes, and so can its neighbours.

import { foreground, isSameControl, isUnchanged, overlap, survey } from "./places.js";

/** @import { Box, Place } from "./places.js" */

/** A finger that is on its way cannot be stopped sooner. */
export const REACTION_MS = 350;
/** The second half of a double tap comes within this long. */
const DOUBLE_TAP_MS = 600;
/** A change this soon after someone's own tap or typing is no surprise to them. */
const OWN_DOING_MS = 100;
const FINGER_RADIUS = 20;

/** @type {Map<Element, Place>} */
let places = new Map();
/** Where controls have lately been. @type {(Place & {until: number})[]} */
let vacated = [];
/** @type {{finger: Box, on: Place[], until: number} | undefined} */
let lastTap;
/** @type {{within: Element, until: number} | undefined} */
let lastEnter;
let expectedUntil = 0;
/** When each held control is let go. @type {WeakMap<Element, number>} */
const holds = new WeakMap();

function pageChanged() {
  const [before, now] = [places, performance.now()];
  places = survey();
  const gone = [...before.values()].filter((was) => !isUnchanged(was, places.get(was.control)));
  vacated = [
    ...vacated.filter(({ until }) => until > now),
    ...gone.map((was) => ({ ...was, until: now + REACTION_MS })),
  ];
  const all = [...places.values()];
  for (const place of all) {
    const isRival = (/** @type {Place} */ other) =>
      overlap(place, other) && !isSameControl(place, other);
    const isNew = !isUnchanged(place, before.get(place.control));
    if (!isNew && !gone.some(isRival)) continue;
    if (lastTap && overlap(place, lastTap.finger)) {
      if (!lastTap.on.some((tapped) => isSameControl(place, tapped))) hold(place, lastTap.until);
    }
    if (now < expectedUntil) continue;
    for (const { until } of vacated.filter(isRival)) hold(place, until);
    if (all.some(isRival)) hold(place, now + REACTION_MS);
  }
}

/** @param {Place} place @param {number} until */
function hold({ control }, until) {
  if (until <= Math.max(performance.now(), holds.get(control) ?? 0)) return;
  holds.set(control, until);
  control.toggleAttribute("data-held", true);
  setTimeout(() => {
    if (holds.get(control) === until) control.removeAttribute("data-held");
  }, until - performance.now());
}

/** @param {MouseEvent} event */
function tapped({ detail, clientX: x, clientY: y, target }) {
  if (!detail || !(target instanceof Element)) return;
  const reach = FINGER_RADIUS;
  const finger = { left: x - reach, top: y - reach, right: x + reach, bottom: y + reach };
  const on = [...places.values()].filter(({ control }) => control.contains(target));
  if (!on.length) return;
  lastTap = { finger, on, until: performance.now() + DOUBLE_TAP_MS };
  expectedUntil = performance.now() + OWN_DOING_MS;
  // Or the next Enter, which is meant for the page, would press this button again.
  target.closest("button")?.blur();
}

function typed() {
  [lastEnter, expectedUntil] = [undefined, performance.now() + OWN_DOING_MS];
}

/** Enter that is held, or pressed twice, does not reach into the next dialog or out of this one.
 * @param {KeyboardEvent} event */
function pressed(event) {
  const [within, now] = [foreground(), performance.now()];
  if (event.key !== "Enter") lastEnter = undefined;
  else if (lastEnter && lastEnter.within !== within && (event.repeat || now < lastEnter.until)) {
    event.preventDefault();
    event.stopPropagation();
  } else lastEnter = { within, until: now + DOUBLE_TAP_MS };
}

/** Whoever scrolls or turns the screen knows that things move. */
function viewMoved() {
  places = survey();
}

new MutationObserver((changes) => {
  if (changes.some(({ attributeName }) => attributeName !== "data-held")) pageChanged();
}).observe(document.body, {
  subtree: true,
  childList: true,
  characterData: true,
  attributes: true,
});
addEventListener("click", tapped, { capture: true });
addEventListener("input", typed, { capture: true });
addEventListener("keydown", pressed, { capture: true });
addEventListener("scroll", viewMoved, { capture: true, passive: true });
addEventListener("resize", viewMoved);
