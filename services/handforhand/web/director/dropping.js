import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/**
 * Where a file is dropped, or chosen.
 * @param {string} label
 * @param {string} hint
 * @param {(file: File) => void} take
 */
export function dropZone(label, hint, take) {
  /** @param {DragEvent} event */
  function hover(event) {
    event.preventDefault();
    const zone = /** @type {Element} */ (event.currentTarget);
    zone.toggleAttribute("data-over", event.type === "dragover");
    const file = event.type === "drop" && event.dataTransfer?.files[0];
    if (file) take(file);
  }
  /** @param {Event} event */
  function onchange(event) {
    const input = /** @type {HTMLInputElement} */ (event.target);
    const file = input.files?.[0];
    // Or the same file, once mended, could not be chosen again.
    input.value = "";
    if (file) take(file);
  }
  return h(
    "label.drop",
    { ondragover: hover, ondragleave: hover, ondrop: hover },
    icon("upload"),
    h("span", null, h("b", null, label), h("small", null, hint)),
    h("input.visually-hidden", { type: "file", "aria-label": label, onchange }),
  );
}

const MOST_BYTES = 1_000_000;

/** Throws if it is more than the server takes. @param {File} file */
export async function bytesOf(file) {
  if (file.size > MOST_BYTES) throw new Error(`${file.name} is over 1 MB, which is too large`);
  if (!file.size) throw new Error(`${file.name} is empty`);
  return new Uint8Array(await file.arrayBuffer());
}
