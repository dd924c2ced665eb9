// What can be typed into a field, and how it is written for the API.

import { millis, toDuration } from "../api/time.js";
import { chips, decimals, parseAmount } from "../ui/format.js";

/**
 * @typedef {object} Kind
 * @property {(text: string, currency: string) => unknown} read gives nothing if it cannot
 * @property {(value: any, currency: string) => string} write
 * @property {(currency: string) => string} [expects] ends "… is not"
 * @property {import("../ui/dom.js").Props} [input]
 * @property {[string, string][]} [options] each a value and its label
 */

/** @type {Kind} */
export const TEXT = { read: (text) => text, write: String };

/** @type {Kind} */
export const FLAG = {
  read: () => true,
  write: (isSet) => (isSet ? "on" : ""),
  input: { type: "checkbox" },
};

/** @param {[string, string][]} options @returns {Kind} */
export const choice = (...options) => ({ ...TEXT, options });

/** @type {Kind} */
export const CHIPS = {
  read: (text) => parseAmount(text),
  write: chips,
  expects: () => "a whole number, such as 1,500",
  input: { inputmode: "numeric" },
};

/** @type {Kind} */
export const COUNT = { ...CHIPS, read: (text) => numberOf(parseAmount(text)) };

/** @type {Kind} */
export const MONEY = {
  read: parseAmount,
  write(amount, currency) {
    const [places, unit] = [decimals(currency), 10n ** BigInt(decimals(currency))];
    const part = BigInt(amount) % unit;
    return `${BigInt(amount) / unit}${part ? `.${String(part).padStart(places, "0")}` : ""}`;
  },
  expects: (currency) =>
    decimals(currency) ? "an amount, such as 20 or 12.50" : `a whole number of ${currency}`,
  input: { inputmode: "decimal" },
};

/** In basis points. @type {Kind} */
export const PERCENT = {
  read(text) {
    const [, figure] = /^(\d{1,3}(?:\.\d{1,2})?) ?%?$/.exec(text) ?? [];
    return figure && Math.round(100 * Number(figure));
  },
  write: (points) => String(points / 100),
  expects: () => "a percentage, such as 15 or 12.5",
  input: { inputmode: "decimal" },
};

/** A comma between digits is left to the item, so "1,000" is never two. @param {Kind} kind */
export const listOf = (kind) =>
  /** @type {Kind} */ ({
    read(text, currency) {
      const parts = text.split(/,\s+|[\s;/]+/).filter((part) => part && part !== "%");
      const items = parts.map((part) => kind.read(part, currency));
      return items.includes(undefined) ? undefined : items;
    },
    write: (/** @type {unknown[]} */ items, currency) =>
      items.map((item) => kind.write(item, currency)).join(", "),
    expects: () => "a list with spaces, such as 50, 30, 20",
  });

/** @type {Record<string, number>} */
const UNITS = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000 };
const MEASURE = /(\d+(?:\.\d+)?) *(days?|d|hours?|hrs?|h|minutes?|mins?|m|seconds?|secs?|s) */g;

/** "12 min", "1h30m" or "4:30". @param {"m" | "s"} unit that of a bare number @returns {Kind} */
export const length = (unit) => ({
  read(text) {
    const words = text
      .toLowerCase()
      .replace(/^[\d.]+$/, `$&${unit}`)
      .replace(/^(\d+):([0-5]\d)$/, "$1m$2s")
      .replace(/^(\d+):([0-5]\d):([0-5]\d)$/, "$1h$2m$3s");
    if (words.replace(MEASURE, "")) return undefined;
    const parts = [...words.matchAll(MEASURE)].map(([, count, of]) => Number(count) * UNITS[of[0]]);
    return toDuration(parts.reduce((sum, part) => sum + part, 0));
  },
  write(duration) {
    const ms = millis(duration);
    return ms && ms % UNITS.m === 0 ? `${ms / UNITS.m} min` : `${ms / UNITS.s} s`;
  },
  expects: () => "a length of time, such as 12 min, 45 s or 4:30",
});

/** In this device's time zone. @type {Kind} */
export const MOMENT = {
  read: (text) => new Date(text).toJSON() ?? undefined,
  write(time) {
    const local = Date.parse(time) - new Date(time).getTimezoneOffset() * UNITS.m;
    return new Date(local).toISOString().slice(0, 16);
  },
  expects: () => "a date and a time",
  input: { type: "datetime-local" },
};

/** @param {string | undefined} digits */
const numberOf = (digits) => (digits && Number(digits) < 2 ** 31 ? Number(digits) : undefined);
