// Everyone's payments and balances, for those who keep the books.

import { command } from "../api/calls.js";
import { identity } from "../api/session.js";
import { button, dataTable, nothing, section, twoLines } from "../staff/layout.js";
import { ask } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { decimals, money } from "../ui/format.js";
import { saveCsv } from "../ui/spreadsheet.js";
import { t } from "../words/t.js";
import { partiesOf, whatItCovers } from "./parties.js";

/** More would take a phone seconds to draw. The file has them all. */
const MOST_SHOWN = 200;

/**
 * @param {v1.SettleUpResponse} settled
 * @param {() => unknown} readAgain called once a mark has been made or taken back
 * @param {import("../ui/dom.js").Child[]} tools
 */
export function paymentsSection(settled, readAgain, ...tools) {
  const { payments, currency, leftOutEventIds } = settled;
  const party = partiesOf(settled);
  return section(
    t("settle.payments"),
    h(
      ".row",
      null,
      tools,
      payments.length > 0 && button(t("series.csv"), () => save(settled), "small"),
      identity()?.role !== "ROLE_AUDIT" && markButton(settled, readAgain),
    ),
    payments.length
      ? dataTable(
          t("settle.payments"),
          [
            { title: t("settle.from"), cell: (each) => party(each.fromPlayerId) },
            { title: t("settle.to"), cell: (each) => party(each.toPlayerId) },
            {
              title: t("settle.amount"),
              cell: (each) => money(each.amount, currency),
              look: "number",
            },
          ],
          payments.slice(0, MOST_SHOWN),
        )
      : nothing(t("settle.nothing")),
    more(payments),
    h(
      "small.muted",
      null,
      whatItCovers(settled),
      leftOutEventIds.length > 0 && [" ", t("settle.leftOut", { count: leftOutEventIds.length })],
    ),
  );
}

/** Marks the payments as made, or if none is left, offers to take that back.
 * @param {v1.SettleUpResponse} settled @param {() => unknown} readAgain */
function markButton({ payments, eventIds, paidEventIds, precondition }, readAgain) {
  const unpaid = !payments.length;
  if (unpaid && !paidEventIds.length) return undefined;
  const title = t(unpaid ? "settle.markUnpaid" : "settle.markPaid");
  const body = h("p", null, t(unpaid ? "settle.aboutUnpaid" : "settle.aboutPaid"));
  const submit = () =>
    command("LedgerService/MarkPaid", { eventIds, precondition, unpaid }).finally(readAgain);
  return button(title, () => ask({ title, body, confirm: title, submit }), "small");
}

/** @param {v1.SettleUpResponse} settled */
export function balancesSection(settled) {
  const { balances, currency } = settled;
  const party = partiesOf(settled);
  /** @param {v1.Balance} balance */
  const who = ({ playerId, seats }) =>
    seats === "0"
      ? party(playerId)
      : twoLines(party(playerId), t("settle.seats", { amount: money(seats, currency) }));
  return (
    balances.length > 0 &&
    section(
      t("settle.balances"),
      false,
      dataTable(
        t("settle.balances"),
        [
          { title: t("series.player"), cell: who },
          { title: t("settle.net"), cell: (each) => money(each.amount, currency), look: "number" },
        ],
        balances.slice(0, MOST_SHOWN),
      ),
      more(balances),
    )
  );
}

/** @param {unknown[]} rows */
const more = (rows) =>
  rows.length > MOST_SHOWN &&
  h("small.muted", null, t("settle.more", { count: rows.length - MOST_SHOWN }));

/** @param {v1.SettleUpResponse} settled */
function save({ payments, currency }) {
  const rows = payments.map((each) => [
    ...[each.fromPlayerId, each.fromDisplayName, each.toPlayerId, each.toDisplayName],
    ...[Number(each.amount) / 10 ** decimals(currency), currency],
  ]);
  const headings = ["from", "from_display_name", "to", "to_display_name", "amount", "currency"];
  saveCsv(t("settle.payments"), [headings, ...rows]);
}
