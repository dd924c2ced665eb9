// What a seated player may do besides taking a turn.

import { until } from "../api/time.js";
import { isTurnHeld } from "../felt/outage.js";
import { busyButton } from "../ui/busy.js";
import { ask } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { chips, countdown, money } from "../ui/format.js";
import { badge } from "../ui/parts.js";
import { mayPropose, proposeDeal } from "./deal.js";
import { whySeatWasLost } from "./news.js";
import { agree, occasionOf } from "./present.js";
import { BOUGHT_MEANWHILE, buy, request } from "./requests.js";
import { leave, sitDown, topUp } from "./standalone.js";

/** @import { Child } from "../ui/dom.js" */
/** @import { Game } from "./game.js" */
/** @import { Lookups } from "./lookups.js" */

const GOODS = /** @type {const} */ ([
  { label: "Rebuy", method: "TournamentService/BuyRebuy", terms: "rebuy", look: "small" },
  { label: "Add-on", method: "TournamentService/BuyAddOn", terms: "addOn", look: "small primary" },
]);

/** @param {Game} game */
export const isSeated = (game) =>
  game.tournament ? game.entry?.state === "ENTRY_STATE_PLAYING" : game.seat !== undefined;

/** @param {Game} game @param {Lookups} lookups */
export function offerButtons(game, lookups) {
  const { eventId, seat, entry } = game;
  const { purchase, seat: guest } = game.now;
  const { offers } = lookups;
  const due = Number((entry ?? seat)?.pendingChips ?? 0);
  const sitOut = () => request(game, "PlayService/SitOut", { eventId });
  return h(
    ".offers",
    null,
    isSeated(game) && !game.isAway && !seat?.leaving && busyButton("Sit out", sitOut, "small"),
    guest &&
      !guest.leaving && [
        offers.topUp &&
          !purchase &&
          busyButton("Top up", () => topUp(game, lookups), "small", offers.isCurrent),
        busyButton("Leave", () => leave(game), "small"),
      ],
    !purchase && GOODS.map((goods) => buyButton(game, lookups, goods)),
    mayPropose(game) && busyButton("Propose a deal", () => proposeDeal(game), "small"),
    purchase && badge(`${money(purchase.cost, purchase.currency)} awaits approval`, "info"),
    due > 0 && badge(`${chips(due)} chips after this hand`, "good"),
    game.tournament?.progress?.handForHand && badge("Hand-for-hand", "warn"),
  );
}

/** @param {Game} game @param {Lookups} lookups @param {typeof GOODS[number]} goods */
function buyButton(game, lookups, { label, method, terms, look }) {
  const { now } = game;
  const { entry } = now;
  const costNow = () => lookups.offers[`${terms}Cost`];
  const [cost, amount] = [costNow(), game.tournament?.settings?.[terms]?.chips];
  if (!cost || !amount || !isSeated(game) || !agree(entry, game.entry)) return undefined;
  function lapsed() {
    if (occasionOf(now.entry) !== occasionOf(entry) || now.purchase) return BOUGHT_MEANWHILE;
    return lookups.offers.isCurrent && !costNow() && "This is no longer on offer.";
  }
  const confirm = () =>
    ask({
      title: label,
      body: h("p", null, `${chips(amount)} chips for ${money(cost, game.currency)}.`),
      confirm: "Buy",
      submit: () => buy(game, method, entry),
      changes: now,
      lapsed,
    });
  return busyButton(label, confirm, look, lookups.offers.isCurrent);
}

/** @param {Child} why @param {Child} [button] */
const offer = (why, button) => h(".way-in", null, h("p", null, why), button);

/** The one thing that would get the player dealt in, if they are not.
 * @param {Game} game @param {Lookups} lookups */
export function wayIn(game, lookups) {
  const { seat, scene } = game;
  const isStandalone = Boolean(scene?.table.settings);
  if (isStandalone && !seat) return wayToASeat(game, lookups);
  if (!isSeated(game)) return undefined;
  if (seat?.leaving) return offer("You leave when this hand ends.");
  const guest = game.now.seat;
  const isBroke = (/** @type {v1.Seat} */ { stack, pendingChips, dealtIn }) =>
    !Number(stack) && !Number(pendingChips) && !(dealtIn && scene?.liveHand);
  if (seat && guest && isBroke(seat) && !Number(guest.stack)) {
    const { topUp: range, isCurrent } = lookups.offers;
    const more = busyButton("Buy more", () => topUp(game, lookups), "primary", isCurrent);
    return offer(["You are out of chips.", deadline(guest)], range && !game.now.purchase && more);
  }
  if (game.isAway) {
    const why = isStandalone
      ? "You are sitting out."
      : "You are sitting out, and still post blinds.";
    return offer([why, guest && deadline(guest)], sitInButton(game, "I’m back", false));
  }
  if (guest?.owesBlind && !(seat?.dealtIn && scene?.liveHand)) return postOrWait(game, guest);
  return !seat?.dealtIn && offer("You are dealt in with the next hand.");
}

/** @param {Game} game @param {Lookups} lookups */
function wayToASeat(game, { offers: { departure } }) {
  const { seats = [], tableSize = 0 } = game.scene?.table ?? {};
  if (game.now.seat) return undefined;
  if (game.now.purchase) return offer("Your seat is waiting for approval.");
  if (seats.length >= tableSize) return offer("The table is full.");
  const why = departure && whySeatWasLost(departure.cause);
  return offer(
    why ?? "You are watching.",
    busyButton("Sit down", () => sitDown(game), "primary"),
  );
}

/** @param {v1.Seat} seat */
const deadline = ({ absenceDeadline }) =>
  absenceDeadline && !isTurnHeld() && ` You lose the seat in ${countdown(until(absenceDeadline))}.`;

/** @param {Game} game @param {v1.Seat} seat */
function postOrWait(game, { owedLive, owedDead, willPost }) {
  const owed = chips(Number(owedLive) + Number(owedDead));
  const dead = Number(owedDead) ? ` (${chips(owedDead)} dead)` : "";
  if (willPost) {
    const why = `You post ${owed}${dead} with the first hand that you can join.`;
    return offer(why, sitInButton(game, "Wait instead", false, ""));
  }
  const why = `You are waiting for the big blind. To play sooner, post ${owed}${dead}.`;
  return offer(why, sitInButton(game, `Post ${owed}`, true));
}

/** @param {Game} game @param {string} label @param {boolean} postBlind */
function sitInButton(game, label, postBlind, look = "primary") {
  const sitIn = () => request(game, "PlayService/SitIn", { eventId: game.eventId, postBlind });
  return busyButton(label, sitIn, look);
}
