// The way of every command: say what is wanted, see what it would do, and confirm.

import { command, newRequestId } from "../api/calls.js";
import { explain } from "../api/errors.js";
import { ask } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { chips } from "../ui/format.js";
import { field } from "../ui/parts.js";
import { toast } from "../ui/toast.js";

/** @import { Child } from "../ui/dom.js" */
/** @typedef {Omit<import("../ui/dialog.js").Question, "title" | "body"> & {body: Child}} Preview */

export const MOST_ROWS = 100;

/** What a table of the first rows leaves out. @param {unknown[]} rows */
export const andMore = (rows, isCut = false) =>
  rows.length > MOST_ROWS &&
  h("small.muted", null, `And ${isCut ? "at least " : ""}${chips(rows.length - MOST_ROWS)} more.`);

/**
 * Declining a preview leads back to the inputs. With no inputs, a refused preview is thrown.
 * @param {AbortSignal} signal the page's
 * @param {{title: string, wide?: boolean, inputs?: (redraw: () => void) => Child,
 *   preview: () => Promise<Preview>}} steps
 * @returns {Promise<boolean>} whether it was confirmed
 */
export async function inTwoSteps(signal, { title, wide, inputs, preview }) {
  do {
    let shown = inputs ? undefined : await preview();
    if (inputs) {
      const submit = async () => {
        shown = await preview();
      };
      /** @param {() => void} redraw */
      const body = (redraw) => h(".staff", null, inputs(redraw));
      if (!(await ask({ title, wide, body, confirm: "Preview", submit }))) return false;
    }
    if (!shown || signal.aborted) return false;
    if (await ask({ title, wide, ...shown, body: h(".staff", null, shown.body) })) return true;
  } while (inputs && !signal.aborted);
  return false;
}

/**
 * A command that the server can preview, and that is recorded with a reason.
 * @template {keyof v1.Commands} Method
 * @param {import("../staff/reading.js").Readings} readings refreshed once it is given
 * @param {Method} method
 * @param {object} order
 * @param {string} order.title
 * @param {Child} order.about
 * @param {string} order.confirm
 * @param {string} order.done
 * @param {boolean} [order.danger]
 * @param {boolean} [order.wide]
 * @param {string} [order.mends] the reason of a refusal that stops its preview, and not itself
 * @param {(redraw: () => void) => Child} [order.inputs]
 * @param {() => any} order.request may be a promise
 * @param {(reply: v1.Commands[Method]["response"], request: any) => Child | Promise<Child>} order.show
 */
export async function giveOrder(readings, method, order) {
  const { title, about, confirm, danger, wide, inputs } = order;
  async function preview() {
    const request = await order.request();
    const shown = await command(method, { ...request, validateOnly: true }).then(
      (reply) => order.show(reply, request),
      (error) => {
        if (!order.mends || error.reason !== order.mends) throw error;
        return h("p", null, `There is none. ${explain(error)}`);
      },
    );
    const requestId = newRequestId();
    const reason = h("input", { name: "reason", maxlength: 1000, autocomplete: "off" });
    return {
      confirm,
      danger,
      body: [
        h("p", null, about),
        field("Reason", reason, "It goes in the log, with your name."),
        h("section.effect", { "aria-label": "Preview" }, h("h3", null, "Preview"), shown),
      ],
      submit: (/** @type {FormData} */ form) =>
        command(method, { ...request, requestId, reason: String(form.get("reason")).trim() }),
    };
  }
  if (!(await inTwoSteps(readings.signal, { title, wide, inputs, preview }))) return;
  toast(order.done, "good");
  readings.refresh();
}
