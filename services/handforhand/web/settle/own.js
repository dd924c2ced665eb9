// Whom a player pays, and who pays them. It needs only the styles that every page has.

import { explain, isAbort } from "../api/errors.js";
import { h, live } from "../ui/dom.js";
import { money } from "../ui/format.js";
import { rich, t } from "../words/t.js";
import { partiesOf, whatItCovers } from "./parties.js";
import { readSettlement } from "./reading.js";

/**
 * A panel that fills itself. Make it once, when the events have ended. It stays hidden if the
 * player neither paid nor won anything in them.
 * @param {string[]} eventIds tournaments, standalone tables or series
 * @param {AbortSignal} signal
 */
export function ownPart(eventIds, signal) {
  const root = Object.assign(document.createElement("div"), { hidden: true });
  /** @type {() => import("../ui/dom.js").Child} */
  let view;
  const redraw = live(root, () => view());

  async function load() {
    try {
      const settled = await readSettlement(eventIds, signal);
      [view, root.hidden] = [() => ownPanel(settled), !settled.balances.length];
    } catch (error) {
      if (isAbort(error)) return;
      const again = () => h("button.button", { type: "button", onclick: load }, t("ui.tryAgain"));
      [view, root.hidden] = [() => panel(h("p.muted", null, explain(error)), again()), false];
    }
    redraw();
  }
  load();
  return root;
}

/** @param {v1.SettleUpResponse} settled as a player is given it */
export function ownPanel(settled) {
  const { balances, payments, currency } = settled;
  const [{ playerId = "", amount = "0", seats = "0" } = {}] = balances;
  const [net, party] = [BigInt(amount), partiesOf(settled)];
  const covers = h("small.muted", null, whatItCovers(settled));
  if (!net) return panel(h("p", null, t("settle.level")), covers);
  const total = { amount: money(net < 0n ? -net : net, currency) };
  /** @param {v1.Payment} payment */
  const line = ({ fromPlayerId, toPlayerId, amount }) =>
    h(
      ".row.spread",
      { role: "listitem" },
      h(
        "span",
        null,
        fromPlayerId === playerId
          ? rich("settle.youPay", { name: party(toPlayerId) })
          : rich("settle.paysYou", { name: party(fromPlayerId) }),
      ),
      h("b.number", null, money(amount, currency)),
    );
  return panel(
    h("p", null, net < 0n ? t("settle.youOwe", total) : t("settle.youAreOwed", total)),
    h("div", { role: "list" }, payments.map(line)),
    seats !== "0" &&
      h("small.muted", null, t("settle.ownSeats", { amount: money(seats, currency) })),
    covers,
  );
}

/** @param {import("../ui/dom.js").Child[]} body */
const panel = (...body) =>
  h(
    "section.panel.stack",
    { "aria-label": t("settle.title") },
    h("h2", null, t("settle.title")),
    body,
  );
