// A player who has left their table for another page is still called to it. A table's own page
// has the strip all the time. Over any other, it comes only while an event needs them.

import { Elsewhere } from "../felt/elsewhere.js";
import { live } from "../ui/dom.js";

/** @param {AbortSignal} signal @param {(call: string) => void} announce empty when none stands */
export function watchForCalls(signal, announce) {
  const root = document.createElement("div");
  root.id = "summons";
  const redraw = live(root, () => {
    announce(elsewhere.call);
    return elsewhere.call && elsewhere.view();
  });
  const elsewhere = new Elsewhere(signal, redraw);
  document.body.prepend(root);
  signal.addEventListener("abort", () => root.remove());
}
