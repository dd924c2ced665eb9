// What has been typed into a page's forms, kept by its tab until it is used or given up.

import { forget, recall, remember } from "../ui/storage.js";

export class Draft {
  #key;
  #parts;

  /**
   * Gives the parts what they held, if there is a draft of this name.
   * @param {string} name
   * @param {Record<string, {save: () => unknown, restore: (saved: any) => void}>} parts
   */
  constructor(name, parts) {
    this.#key = `draft.${name}`;
    this.#parts = Object.entries(parts);
    const saved = JSON.parse(recall(this.#key, "tab") ?? "null");
    this.wasFound = Boolean(saved);
    if (saved) for (const [name, part] of this.#parts) part.restore(saved[name]);
  }

  keep() {
    const saved = Object.fromEntries(this.#parts.map(([name, part]) => [name, part.save()]));
    remember(this.#key, JSON.stringify(saved), "tab");
  }

  drop() {
    forget(this.#key, "tab");
  }
}
