// What the browser keeps for us. Where storage is blocked or full, things last until a reload.

/** @typedef {"tab" | "device"} Scope */

/** What the browser would not keep. @type {Record<Scope, Map<string, string>>} */
const unstored = { tab: new Map(), device: new Map() };

/** @template T @param {Scope} scope @param {(storage: Storage) => T} use */
function attempt(scope, use) {
  try {
    return use(scope === "tab" ? sessionStorage : localStorage);
  } catch {
    return undefined;
  }
}

/** @param {string} key @param {Scope} [scope] */
export const recall = (key, scope = "device") =>
  unstored[scope].get(key) ??
  attempt(scope, (storage) => storage.getItem(`handforhand.${key}`)) ??
  undefined;

/** @param {string} key @param {string} value @param {Scope} [scope] */
export function remember(key, value, scope = "device") {
  unstored[scope].set(key, value);
  attempt(scope, (storage) => {
    storage.setItem(`handforhand.${key}`, value);
    unstored[scope].delete(key);
  });
}

/** @param {string} key @param {Scope} [scope] */
export function forget(key, scope = "device") {
  unstored[scope].delete(key);
  attempt(scope, (storage) => storage.removeItem(`handforhand.${key}`));
}
