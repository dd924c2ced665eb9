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

/** Its bytes, as the API takes them. The server decodes them. @param {File} file */
export async function contentOf(file) {
  if (file.size > MOST_BYTES) throw new Error(`${file.name} is over 1 MB, which is too large`);
  if (!file.size) throw new Error(`${file.name} is empty`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}
