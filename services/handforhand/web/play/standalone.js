// Buying in at a standalone table, topping up, and leaving.

import { call } from "../api/calls.js";
import { ask } from "../ui/dialog.js";
import { h, typed } from "../ui/dom.js";
import { chips, money, parseAmount, readAmount, timeOfDay } from "../ui/format.js";
import { field } from "../ui/parts.js";
import { toast } from "../ui/toast.js";
import { isNameTaken, nameField, request } from "./requests.js";

/** @import { Game } from "./game.js" */
/** @import { Lookups } from "./lookups.js" */

/** A box for a number of chips. It suggests the most, and never more than it first did. */
class ChipsBox {
  /** @type {string | undefined} */
  #typed;
  #suggested = Infinity;
  #currency;

  /** @param {string} currency */
  constructor(currency) {
    this.#currency = currency;
  }

  get #text() {
    return this.#typed ?? chips(this.#suggested);
  }

  /** @param {v1.ChipRange} range @param {() => void} redraw */
  view(range, redraw) {
    this.#suggested = Math.max(Number(range.min), Math.min(this.#suggested, Number(range.max)));
    const oninput = (/** @type {Event} */ event) => {
      this.#typed = typed(event);
      redraw();
    };
    const amount = parseAmount(this.#text);
    const cost = amount ? ` That costs ${money(amount, this.#currency)}.` : "";
    const box = h("input", { value: this.#text, inputmode: "numeric", oninput });
    return field("Chips", box, `Buy ${inWords(range)}.${cost}`);
  }

  /** @param {v1.ChipRange} range */
  read(range) {
    const amount = readAmount(this.#text);
    if (Number(range.min) <= Number(amount) && Number(amount) <= Number(range.max)) return amount;
    throw new Error(`you can buy ${inWords(range)} chips`);
  }
}

/** @param {v1.ChipRange} range */
const inWords = ({ min, max }) =>
  min === max ? `exactly ${chips(min)}` : `from ${chips(min)} to ${chips(max)}`;

/** @param {Game} game @param {number} [seat] */
export async function sitDown(game, seat) {
  const tableId = game.eventId;
  const { chips: limits, departure } = await call("TableService/GetBuyIn", { tableId });
  const range = /** @type {v1.ChipRange} */ (limits);
  const box = new ChipsBox(game.currency);
  let needsName = false;
  const why =
    departure?.expireTime &&
    departure.stack === range.min &&
    `You left with ${chips(departure.stack)}. Until ${timeOfDay(departure.expireTime)} you bring at least that.`;
  /** @param {FormData} form */
  async function submit(form) {
    const displayName = String(form.get("name") ?? game.player.displayName).trim();
    const fields = { tableId, displayName, seat, chips: box.read(range) };
    await request(game, "TableService/SitDown", fields, departure?.time).catch((error) => {
      needsName ||= isNameTaken(error);
      throw error;
    });
    game.catchUp();
  }
  await ask({
    title: "Sit down",
    body: (redraw) => [why && h("p", null, why), box.view(range, redraw), needsName && nameField()],
    confirm: "Buy chips",
    submit,
    changes: game.now,
    lapsed: () => game.now.seat && "You have a seat.",
  });
}

/** @param {Game} game @param {Lookups} lookups */
export function topUp(game, lookups) {
  const { now } = game;
  const entryId = now.seat?.entryId;
  const box = new ChipsBox(game.currency);
  /** @param {() => void} redraw */
  function body(redraw) {
    const range = lookups.offers.topUp;
    const inHand = now.seat?.dealtIn && "Chips bought during a hand are added when it ends.";
    return range && [box.view(range, redraw), inHand && h("p.muted", null, inHand)];
  }
  async function submit() {
    const range = lookups.offers.topUp;
    if (!range) return;
    const fields = { tableId: game.eventId, chips: box.read(range) };
    await request(game, "TableService/TopUp", fields, entryId);
  }
  function lapsed() {
    if (now.seat?.entryId !== entryId) return "You no longer have this seat.";
    return !lookups.offers.topUp && "You have the most chips that can be bought here.";
  }
  return ask({ title: "Top up", body, confirm: "Buy chips", submit, changes: now, lapsed });
}

/** @param {Game} game */
export function leave(game) {
  const fields = { tableId: game.eventId };
  const entryId = game.now.seat?.entryId;
  async function submit() {
    const { cashedOut } = await request(game, "TableService/LeaveTable", fields, entryId);
    if (cashedOut === undefined) toast("You leave when this hand ends.");
  }
  const body = h(
    "p",
    null,
    "Your chips are cashed out. In a hand, you check or fold until it ends.",
  );
  return ask({ title: "Leave the table?", body, confirm: "Leave", submit });
}
