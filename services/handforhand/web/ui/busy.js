import { h } from "./dom.js";
import { toastError } from "./toast.js";

/** The labels of buttons whose work is under way. @type {Set<string>} */
const busy = new Set();

/**
 * A button for work that takes a moment. A second press meanwhile does nothing, so that nothing is
 * bought twice, and a failure becomes a toast.
 * @param {string} label
 * @param {() => unknown} work
 * @param {string} [classes]
 * @param {boolean} [isEnabled]
 */
export function busyButton(label, work, classes = "", isEnabled = true) {
  async function onclick() {
    if (busy.has(label)) return;
    busy.add(label);
    try {
      await work();
    } catch (error) {
      toastError(error);
    } finally {
      busy.delete(label);
    }
  }
  const props = { key: label, type: "button", class: classes, "aria-busy": busy.has(label) };
  return h("button.button", { ...props, disabled: !isEnabled, onclick }, label);
}
