// Prizes typed as a list, from first place down. A comma may part two prizes or mark thousands, and
// what tells which is that no prize is larger than the one before it.

import { parseAmount } from "../ui/format.js";
import { MONEY, PERCENT } from "./kinds.js";

/** @import { Kind } from "./kinds.js" */

/** @param {Kind} kind @returns {Kind["write"]} */
const listed = (kind) => (/** @type {unknown[]} */ items, currency) =>
  items.map((item) => kind.write(item, currency)).join(", ");

/** What stands between the marks that can only part prizes. @param {string} text */
const piecesOf = (text) => text.split(/,(?:\s+|$)|[\s;/]+/).filter(Boolean);

/** In basis points. @type {Kind} */
export const SHARES = {
  read(text) {
    const pieces = piecesOf(text.replace(/\s+%/g, "%"));
    const parts = pieces.length === 1 ? pieces[0].split(",") : pieces;
    const shares = parts.map((part) => Number(PERCENT.read(part, "")));
    const sum = shares.reduce((sum, share) => sum + share, 0);
    if (sum !== 10_000) throw new Error(`these come to ${sum / 100}%, and must come to 100%`);
    return shares;
  },
  write: listed(PERCENT),
};

/** In minor units. @type {Kind} */
export const AMOUNTS = {
  read(text, currency) {
    const pieces = piecesOf(text);
    if (!pieces.length) throw new Error(`“${text}” has no amount`);
    const parts = pieces.length === 1 ? cut(pieces[0], currency) : pieces;
    for (const [index, part] of parts.entries()) {
      if (/^0\d/.test(part) || mayBeTwo(part, parts[index + 1], currency)) {
        const remedy = "Write each prize in plain figures, as in 1500, 900, 600";
        throw new Error(
          `in “${text}” it is not clear what parts prizes and what marks thousands. ${remedy}`,
        );
      }
    }
    return parts.map((part) => MONEY.read(part, currency));
  },
  write: listed(MONEY),
};

/** "500,300,200" is three prizes, and "1,500" is one. @param {string} piece @param {string} currency */
function cut(piece, currency) {
  const parts = piece.split(",");
  const isOne = parseAmount(piece, currency) !== undefined && !descends(parts, currency);
  return isOne ? [piece] : parts;
}

/** @param {string} part @param {string | undefined} next @param {string} currency */
const mayBeTwo = (part, next, currency) =>
  [...part.matchAll(/,/g)].some(({ index }) =>
    descends([part.slice(0, index), part.slice(index + 1), next ?? "0"], currency),
  );

/** Whether these could be prizes, in this order. @param {string[]} parts @param {string} currency */
function descends(parts, currency) {
  if (parts.some((part) => /^0\d/.test(part))) return false;
  const amounts = parts.map((part) => Number(parseAmount(part, currency)));
  return amounts.every((amount, index) => amount <= (amounts[index - 1] ?? Infinity));
}
