// The purchases that wait for the operator.

import { call, command } from "../api/calls.js";
import { isOperator } from "../api/session.js";
import { button, dataTable, nothing, section } from "../staff/layout.js";
import { ask } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { enumWords, money } from "../ui/format.js";
import { field, name } from "../ui/parts.js";

/** @param {v1.Purchase} purchase */
export const goodsOf = ({ goods, cost, currency }) =>
  `${enumWords(goods, "GOODS")}, ${money(cost, currency)}`;

/** @param {import("../tournament/subject.js").Subject} subject */
export function purchases({ id, readings, tournament }) {
  if (!tournament.settings.timing?.approvalTime) return () => undefined;
  const reading = readings.add(1500, (signal) =>
    call("LedgerService/ListPurchases", { eventId: id, pageSize: 25 }, { signal }),
  );

  /** @param {v1.Purchase} purchase @param {"Approve" | "Refuse"} verb */
  function decide(purchase, verb) {
    const request = { eventId: id, purchaseId: purchase.id };
    const note = h("input", { name: "note", maxlength: 1000, autocomplete: "off" });
    const isYes = verb === "Approve";
    return ask({
      title: `${verb} this purchase?`,
      body: [
        h("p", null, h("b", null, name(purchase.displayName)), `: ${goodsOf(purchase)}.`),
        isYes
          ? field("Payment reference", note, "Take the money only once this has succeeded.")
          : field("Reason", note, "The player is shown it."),
      ],
      confirm: verb,
      danger: !isYes,
      async submit(form) {
        const text = String(form.get("note")).trim();
        if (isYes) await command("LedgerService/ApprovePurchase", { ...request, reference: text });
        else await command("LedgerService/RefusePurchase", { ...request, reason: text });
        readings.refresh();
      },
    });
  }

  /** @param {v1.Purchase} purchase */
  const tools = (purchase) => [
    button("Approve", () => decide(purchase, "Approve"), "small"),
    button("Refuse", () => decide(purchase, "Refuse"), "small"),
  ];
  return () =>
    section(
      "Purchases to approve",
      !isOperator() && h("small.muted", null, "The operator decides these."),
      reading.show(({ purchases: waiting, nextPageToken }) => [
        waiting.length > 0
          ? dataTable(
              "Purchases",
              [
                { title: "Player", cell: (each) => name(each.displayName), look: "main" },
                { title: "Buys", cell: goodsOf, look: "number" },
                isOperator() && { title: "Decision", cell: tools, look: "tools" },
              ],
              waiting,
              (each) => ({ key: each.id }),
            )
          : nothing("None is waiting."),
        nextPageToken && h("small.muted", null, "These are the oldest. More are waiting."),
      ]),
    );
}
