// How this device shows a table.

import { ask } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { chips, compact } from "../ui/format.js";
import { recall, remember } from "../ui/storage.js";

const LABELS = {
  sound: "Sound and vibration on my turn",
  keys: "Keyboard shortcuts",
  bigBlinds: "Show stacks and bets in big blinds",
};

/** @typedef {keyof typeof LABELS} Preference */

export const preferences = {
  sound: recall("sound") !== "false",
  keys: recall("keys") !== "false",
  bigBlinds: recall("bigBlinds") === "true",
};

/** Chips as this device likes them. @param {string | number} amount @param {v1.Hand} [hand] */
export function onFelt(amount, hand) {
  if (!preferences.bigBlinds || !hand?.blinds) return compact(amount);
  const count = Number(amount) / Number(hand.blinds.bigBlind);
  return `${count < 100 ? Number(count.toFixed(count < 1 ? 2 : 1)) : chips(Math.round(count))} BB`;
}

/** @param {Preference[]} offered @param {[key: string, does: string][]} keys */
export function choosePreferences(offered, keys) {
  /** @param {Preference} which */
  function choice(which) {
    function onchange() {
      preferences[which] = !preferences[which];
      remember(which, String(preferences[which]));
    }
    const box = h("input", { type: "checkbox", checked: preferences[which], onchange });
    return h("label.check", null, box, LABELS[which]);
  }
  const rows = keys.map(([key, does]) => [h("dt", null, h("kbd", null, key)), h("dd", null, does)]);
  return ask({
    title: "Options",
    body: [offered.map(choice), keys.length > 0 && h("dl.keys", null, rows)],
  });
}

/**
 * Calls `press` with each plain key, unless it is meant for a dialog or a field.
 * @param {AbortSignal} signal
 * @param {(key: string, event: KeyboardEvent) => boolean} press whether it used the key
 */
export function onKeys(signal, press) {
  /** @param {KeyboardEvent} event */
  function listener(event) {
    const isTaken = event.target instanceof Element && event.target.closest(TAKES_KEYS);
    if (!preferences.keys || isTaken || event.ctrlKey || event.metaKey || event.altKey) return;
    if (press(event.key.length === 1 ? event.key.toLowerCase() : event.key, event)) {
      event.preventDefault();
    }
  }
  addEventListener("keydown", listener, { signal });
}

const TAKES_KEYS = "dialog, input:not([type=range], [type=checkbox]), select, textarea";
