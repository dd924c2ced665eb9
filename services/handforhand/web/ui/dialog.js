import { explain } from "../api/errors.js";
import { t } from "../words/t.js";
import { h, render } from "./dom.js";
import { toastError } from "./toast.js";

/** @import { Child } from "./dom.js" */

/**
 * @typedef {object} Question
 * @property {string} title
 * @property {Child | ((redraw: () => void) => Child)} [body] may hold a form's controls
 * @property {string} [confirm] the main button's label; without it there is only "Close"
 * @property {boolean} [danger]
 * @property {boolean} [wide]
 * @property {(form: FormData) => unknown} [submit] awaited on confirming; if it throws, the dialog
 *   shows why and stays open
 * @property {EventTarget} [changes] its "change" draws the dialog again
 * @property {() => string | false | undefined} [lapsed] why it can no longer be confirmed, if so
 */

/** Shows a modal dialog. @param {Question} question @returns {Promise<boolean>} if confirmed */
export function ask({ title, body, confirm, danger, wide, submit, changes, lapsed }) {
  const dialog = document.createElement("dialog");
  dialog.className = wide ? "dialog wide" : "dialog";
  dialog.setAttribute("aria-label", title);
  let [isBusy, isConfirmed, problem] = [false, false, ""];

  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    if (isBusy || lapsed?.()) return;
    const form = new FormData(/** @type {HTMLFormElement} */ (event.target));
    [isBusy, problem] = [true, ""];
    draw();
    try {
      await submit?.(form);
      isConfirmed = true;
      dialog.close();
    } catch (error) {
      if (!dialog.open) toastError(error);
      [isBusy, problem] = [false, explain(error)];
      draw();
    }
  }

  function draw() {
    const dismiss = { type: "button", disabled: isBusy, onclick: () => dialog.close() };
    const accept = { class: danger ? "danger" : "primary", "aria-busy": isBusy };
    const over = !isBusy && lapsed?.();
    const content = typeof body === "function" ? body(draw) : body;
    render(
      dialog,
      h(
        "form",
        { onsubmit },
        h("h2", null, title),
        h(".dialog-body.stack", null, over ? h("p", { role: "alert" }, over) : content),
        problem && !over && h("p.notice.bad", { role: "alert" }, problem),
        h(
          "footer",
          null,
          h("button.button", dismiss, t(confirm && !over ? "ui.cancel" : "ui.close")),
          confirm && !over && h("button.button", accept, confirm),
        ),
      ),
    );
  }

  draw();
  document.body.append(dialog);
  dialog.showModal();
  dialog.addEventListener("cancel", (event) => isBusy && event.preventDefault());
  // "close" comes a frame late, and by then the body may have asked the server about what is over.
  const drawIfOpen = () => dialog.open && draw();
  changes?.addEventListener("change", drawIfOpen);
  return new Promise((resolve) => {
    dialog.onclose = () => {
      changes?.removeEventListener("change", drawIfOpen);
      dialog.remove();
      resolve(isConfirmed);
    };
  });
}
