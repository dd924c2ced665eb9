// A link to hand on: its text, the ways to send it, and its QR code. It needs no page's styles.

import { h } from "../ui/dom.js";
import { field } from "../ui/parts.js";
import { t } from "../words/t.js";
import { qrCode } from "./qr.js";

/**
 * @param {string} label
 * @param {{url: string, qrCode?: v1.QrCode, localOnly?: boolean}} link
 * @param {string} [hint]
 */
export function linkBox(label, { url, qrCode: code, localOnly }, hint) {
  const share = () => navigator.share({ url }).catch(() => {}); // as when the sheet is dismissed
  return h(
    ".link-box.stack",
    { key: url },
    localOnly && h("p.notice.warn", null, t("invite.localOnly")),
    field(label, h("input", { readonly: true, value: url }), hint),
    h(
      ".row",
      null,
      h("button.button.primary", { type: "button", onclick: copy }, t("invite.copy")),
      "share" in navigator &&
        h("button.button", { type: "button", onclick: share }, t("invite.share")),
      h("small", { role: "status" }),
    ),
    code && h(".to-scan", null, qrCode(code, t("invite.qrCode"))),
  );
}

/** @param {Event} event */
async function copy({ target }) {
  const box = /** @type {Element} */ (target).closest(".link-box");
  const input = /** @type {HTMLInputElement} */ (box?.querySelector("input"));
  input.select();
  // A page served over plain HTTP, as on a club's own network, has only the older way.
  const isCopied = await (navigator.clipboard?.writeText(input.value).then(
    () => true,
    () => false,
  ) ?? document.execCommand("copy"));
  const said = t(isCopied ? "invite.copied" : "invite.selected");
  box?.querySelector("[role=status]")?.replaceChildren(said);
}
