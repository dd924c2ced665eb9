// What a seated player may do besides taking a turn.

import { command } from "../api/calls.js";
import { busyButton } from "../ui/busy.js";
import { ask } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { chips, money } from "../ui/format.js";
import { badge } from "../ui/parts.js";
import { mayPropose, proposeDeal } from "./deal.js";
import { headroom, leave, sitDown, topUp } from "./standalone.js";

/** @import { Game } from "./game.js" */

/** @param {Game} game */
export const isSeated = (game) =>
  game.tournament ? game.entry?.state === "ENTRY_STATE_PLAYING" : game.seat !== undefined;

/** @param {Game} game @param {v1.GetEntryResponse | undefined} offers */
export function offerButtons(game, offers) {
  const { eventId, purchase, seat, entry } = game;
  const settings = game.scene?.table.settings;
  const due = Number((entry ?? seat)?.pendingChips ?? 0);
  const sitOut = () => command("PlayService/SitOut", { eventId });
  return h(
    ".offers",
    null,
    isSeated(game) && !game.isAway && !seat?.leaving && busyButton("Sit out", sitOut, "small"),
    settings && seat && !seat.leaving && atStandalone(game, seat, settings),
    !purchase && [
      buyButton(game, "Rebuy", "TournamentService/BuyRebuy", offers?.rebuyCost),
      buyButton(game, "Add-on", "TournamentService/BuyAddOn", offers?.addOnCost),
    ],
    mayPropose(game) && busyButton("Propose a deal", () => proposeDeal(game), "small"),
    purchase && badge(`${money(purchase.cost, purchase.currency)} awaits approval`, "info"),
    due > 0 && badge(`${chips(due)} chips after this hand`, "good"),
    game.tournament?.progress?.handForHand && badge("Hand-for-hand", "warn"),
  );
}

/**
 * @param {Game} game
 * @param {"Rebuy" | "Add-on"} what
 * @param {"TournamentService/BuyRebuy" | "TournamentService/BuyAddOn"} method
 * @param {string | undefined} cost
 */
function buyButton({ eventId, tournament, currency, entry }, what, method, cost) {
  const terms = what === "Rebuy" ? tournament?.settings?.rebuy : tournament?.settings?.addOn;
  if (!cost || !terms || entry?.state !== "ENTRY_STATE_PLAYING") return undefined;
  const buy = () =>
    ask({
      title: what,
      body: h("p", null, `${chips(terms.chips)} chips for ${money(cost, currency)}.`),
      confirm: "Buy",
      submit: () => command(method, { tournamentId: eventId }),
    });
  return busyButton(what, buy, what === "Rebuy" ? "small" : "small primary");
}

/** @param {Game} game @param {v1.Seat} seat @param {v1.TableSettings} settings */
function atStandalone(game, seat, settings) {
  const most = headroom(seat, settings);
  return [
    most > 0 && !game.purchase && busyButton("Top up", () => topUp(game, most), "small"),
    busyButton("Leave", () => leave(game), "small"),
  ];
}

/** The one thing that would get the player dealt in, if they are not. @param {Game} game */
export function wayIn(game) {
  const { eventId, seat, scene } = game;
  const { settings, seats = [], tableSize = 0 } = scene?.table ?? {};
  /** @param {string} why @param {string} [label] @param {() => unknown} [work] */
  const offer = (why, label, work) =>
    h(".way-in", null, h("p", null, why), label && work && busyButton(label, work, "primary"));
  const sitIn = (postBlind = false) => command("PlayService/SitIn", { eventId, postBlind });
  if (settings && !seat) {
    if (game.purchase) return offer("Your seat is waiting for approval.");
    if (seats.length >= tableSize) return offer("The table is full.");
    return offer("You are watching.", "Sit down", () => sitDown(game, settings));
  }
  if (!isSeated(game)) return undefined;
  if (seat?.leaving) return offer("You leave when this hand ends.");
  if (settings && seat && !Number(seat.stack) && !(seat.dealtIn && scene?.liveHand)) {
    return offer("You are out of chips.", "Buy more", () => topUp(game, headroom(seat, settings)));
  }
  if (game.isAway) {
    const why = settings ? "You are sitting out." : "You are sitting out, and still post blinds.";
    return offer(why, "I’m back", () => sitIn());
  }
  if (seat?.owesBlind && !seat.dealtIn) {
    return offer("You are waiting for the big blind.", "Post it now", () => sitIn(true));
  }
  return !seat?.dealtIn && offer("You are dealt in with the next hand.");
}
