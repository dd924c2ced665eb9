// Opening and closing a standalone table.

import { call, command } from "../api/calls.js";
import { worded } from "../api/errors.js";
import { ask } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { name } from "../ui/parts.js";
import { lapseView, ledgerView } from "./effect.js";
import { Form } from "./form.js";
import { aboveZero, COUNT, length, MONEY } from "./kinds.js";
import { giveOrder } from "./order.js";
import { CURRENCY, NAME, term } from "./terms.js";

/** @import { Readings } from "../staff/reading.js" */

/** @param {Readings} readings */
export function openTable(readings) {
  const form = new Form([
    NAME,
    term("blinds.smallBlind", "Small blind", MONEY, { blank: "Half the big" }),
    term("blinds.bigBlind", "Big blind", MONEY, { required: true }),
    CURRENCY,
    term("tableSize", "Seats", aboveZero(COUNT), { blank: "9" }),
    term("minBuyIn", "Least buy-in", aboveZero(MONEY), { blank: "20 big blinds" }),
    term("maxBuyIn", "Most buy-in", aboveZero(MONEY), { blank: "100 big blinds" }),
    term("returnTime", "Return time", length("m"), {
      blank: "1 h",
      hint: "Whoever sits again within it brings back what they left with.",
    }),
    term("absenceLimit", "Absence limit", length("m"), {
      blank: "15 min",
      hint: "Whoever is away or broke for so long is cashed out.",
    }),
  ]);
  return ask({
    title: "New standalone table",
    body: (redraw) => h(".staff", null, form.view(redraw)),
    confirm: "Open the table",
    async submit() {
      await worded(command("TableService/CreateTable", { settings: form.read() }), form.wording);
      readings.refresh();
    },
  });
}

/** @param {Readings} readings @param {v1.Table} table */
export const closeTable = (readings, { id, settings }) =>
  giveOrder(readings, "TableService/CloseTable", {
    title: `Close ${settings?.name}`,
    about: "Everyone is cashed out, once any hand under way has ended.",
    confirm: "Close the table",
    done: "The table is closing.",
    danger: true,
    request: () => ({ tableId: id }),
    async show({ table, ledgerLines, lapsedPurchases }) {
      const { seats = [] } = (await call("TableService/GetTable", { tableId: id })).table ?? {};
      const names = new Map(seats.map((seat) => [seat.playerId, seat.displayName]));
      const playing = table?.seats ?? [];
      return [
        lapseView(lapsedPurchases),
        playing.length > 0 &&
          h(
            "p",
            null,
            "Cashed out after the hand: ",
            playing.map((seat, index) => [index > 0 && ", ", name(seat.displayName)]),
            ".",
          ),
        ledgerView(ledgerLines, names),
      ];
    },
  });
