// What the browser keeps for us. Where storage is blocked or full, things last until a reload.

/** @typedef {"tab" | "device"} Scope */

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
  attempt(scope, (storage) => storage.getItem(`handforhand.${key}`)) ?? undefined;

/** @param {string} key @param {string} value @param {Scope} [scope] */
export const remember = (key, value, scope = "device") =>
  attempt(scope, (storage) => storage.setItem(`handforhand.${key}`, value));

/** @param {string} key @param {Scope} [scope] */
export const forget = (key, scope = "device") =>
  attempt(scope, (storage) => storage.removeItem(`handforhand.${key}`));
