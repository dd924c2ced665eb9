// Buying in at a standalone table, topping up, and leaving.

import { command } from "../api/calls.js";
import { ask } from "../ui/dialog.js";
import { h, typed } from "../ui/dom.js";
import { chips, money, parseAmount } from "../ui/format.js";
import { field } from "../ui/parts.js";
import { toast } from "../ui/toast.js";

/** @import { Game } from "./game.js" */

/**
 * @param {string} title
 * @param {{least: number, most: number, currency: string}} range
 * @param {(chips: string) => Promise<unknown>} buy
 */
function askForChips(title, { least, most, currency }, buy) {
  let text = chips(most);
  const range = `from ${chips(least)} to ${chips(most)}`;
  /** @param {() => void} redraw */
  function body(redraw) {
    const amount = parseAmount(text);
    const oninput = (/** @type {Event} */ event) => {
      text = typed(event);
      redraw();
    };
    const box = h("input", { value: text, inputmode: "numeric", oninput });
    const cost = amount ? ` That costs ${money(amount, currency)}.` : "";
    return field("Chips", box, `Any number ${range}.${cost}`);
  }
  function submit() {
    const amount = Number(parseAmount(text));
    if (!(least <= amount && amount <= most)) throw new Error(`choose a number of chips ${range}`);
    return buy(String(amount));
  }
  return ask({ title, body, confirm: "Buy chips", submit });
}

/** @param {Game} game @param {v1.TableSettings} settings @param {number} [seat] */
export function sitDown({ eventId, player }, { minBuyIn, maxBuyIn, currency }, seat) {
  const request = { tableId: eventId, displayName: player.displayName, seat };
  const range = { least: Number(minBuyIn), most: Number(maxBuyIn), currency };
  return askForChips("Sit down", range, (chips) =>
    command("TableService/SitDown", { ...request, chips }),
  );
}

/** How many chips may be added. @param {v1.Seat} seat @param {v1.TableSettings} settings */
export const headroom = ({ stack, bet, pendingChips }, { maxBuyIn }) =>
  Number(maxBuyIn) - Number(stack) - Number(bet) - Number(pendingChips);

/** @param {Game} game @param {number} most */
export function topUp({ eventId, currency }, most) {
  const buy = (/** @type {string} */ chips) =>
    command("TableService/TopUp", { tableId: eventId, chips });
  return askForChips("Top up", { least: 1, most, currency }, buy);
}

/** @param {Game} game */
export function leave({ eventId, currency }) {
  async function submit() {
    const { cashedOut } = await command("TableService/LeaveTable", { tableId: eventId });
    toast(
      cashedOut
        ? `You cashed out ${money(cashedOut, currency)}.`
        : "You leave when this hand ends.",
    );
  }
  const body = h(
    "p",
    null,
    "Your chips are cashed out. In a hand, you check or fold until it ends.",
  );
  return ask({ title: "Leave the table?", body, confirm: "Leave", submit });
}
