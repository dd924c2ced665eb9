// Those who pay and are paid, and for what.

import { h } from "../ui/dom.js";
import { badge, name } from "../ui/parts.js";
import { rich, t } from "../words/t.js";

/** Draws a party by its id.
 * @param {v1.SettleUpResponse} settled
 * @returns {(playerId: string) => import("../ui/dom.js").Child} */
export function partiesOf({ balances, payments }) {
  const names = new Map(balances.map((each) => [each.playerId, each.displayName]));
  for (const each of payments) {
    names.set(each.fromPlayerId, each.fromDisplayName).set(each.toPlayerId, each.toDisplayName);
  }
  const [seen, shared] = [new Set(), new Set()];
  for (const each of names.values()) (seen.has(each) ? shared : seen).add(each);
  return (id) => {
    const known = names.get(id) ?? id;
    return party(id, known, shared.has(known));
  };
}

/** A name that could be taken for the house's, or is shared, has its id too.
 * @param {string} id empty for the house @param {string} known */
export function party(id, known, isShared = false) {
  if (!id) return badge(t("settle.house"), "info");
  const isUnclear = isShared || /house|maison/i.test(known.normalize("NFKC"));
  return h(
    "span",
    { style: { "overflow-wrap": "anywhere" } },
    name(known),
    isUnclear && [" ", h("small.muted", null, rich("settle.playerId", { id: name(id) }))],
  );
}

/** @param {v1.SettleUpResponse} settled */
export const whatItCovers = ({ eventIds, paidEventIds }) => [
  t("settle.covers", { count: eventIds.length }),
  paidEventIds.length > 0 && [" ", t("settle.paid", { count: paidEventIds.length })],
];
