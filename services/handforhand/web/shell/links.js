// Addresses within the app. All are in the fragment, which a browser never sends.

/** `href("table", id)` is "#/table/ID". @param {(string | number)[]} parts */
export const href = (...parts) => `#/${parts.map(encodeURIComponent).join("/")}`;

/** @param {(string | number)[]} parts */
export function go(...parts) {
  location.hash = href(...parts);
}

/** Goes on without leaving this address in the history. @param {(string | number)[]} parts */
export function redirect(...parts) {
  location.replace(href(...parts));
}

/** The parts of an address. @param {string} hash */
export function partsOf(hash) {
  const parts = hash.replace(/^#\/?/, "").split("/").filter(Boolean);
  try {
    return parts.map(decodeURIComponent);
  } catch {
    return parts;
  }
}
