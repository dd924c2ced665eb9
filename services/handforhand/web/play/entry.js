// A tournament entry when it is not at a table: before the start, out of chips, and at the end.

import { until } from "../api/time.js";
import { hasEnded, wasSettled } from "../felt/event.js";
import { placard } from "../felt/frame.js";
import { isClockHeld } from "../felt/outage.js";
import { newTab } from "../felt/story.js";
import { href } from "../shell/links.js";
import { busyButton } from "../ui/busy.js";
import { ask } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { chips, countdown, dateAndTime, money, ordinal, plural } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { name, stat } from "../ui/parts.js";
import { struckShare } from "./deal.js";
import { agree, occasionOf } from "./present.js";
import { buy, enter, request } from "./requests.js";

/** @import { Game } from "./game.js" */
/** @import { Offers } from "./lookups.js" */

/** @type {Partial<Record<v1.SeatPrize, string>>} */
const SEAT_PRIZES = {
  SEAT_PRIZE_CLAIMED: "You have won a seat. It is being booked.",
  SEAT_PRIZE_TAKEN: "You have won a seat, and are registered. It is under My events.",
  SEAT_PRIZE_PAID_IN_CASH: "The seat that you won could not be booked, so its value is paid.",
};

/** What an entry costs in all. @param {v1.TournamentSettings} settings */
export const entryCost = ({ buyIn, fee, bounty }) =>
  BigInt(buyIn) + BigInt(fee) + BigInt(bounty?.amount ?? 0);

/** @param {Game} game @param {Offers} offers */
export function entryPlacard(game, offers) {
  const { entry, progress } = game.now;
  const settings = game.tournament?.settings;
  // A card waits for the picture to reach it, and goes as soon as it is no longer true.
  if (!settings || !progress || !agree(entry, game.entry)) return undefined;
  switch (entry?.state) {
    case "ENTRY_STATE_REGISTERED":
      return waiting(game, settings, progress);
    case "ENTRY_STATE_PLAYING":
      return undefined;
    case "ENTRY_STATE_BUSTED":
      return busted(game, entry, offers);
    case "ENTRY_STATE_OUT":
      return result(game, (offers.isCurrent && offers.entry) || entry, progress, offers);
    default:
      return outsider(game, settings, progress);
  }
}

/** @param {Game} game @param {string} verb @param {string | bigint} cost */
function enterButton(game, verb, cost, isCurrent = true) {
  const label = Number(cost) ? `${verb} for ${money(cost, game.currency)}` : verb;
  return busyButton(label, () => enter(game, label), "primary", isCurrent);
}

/** @param {v1.Purchase} purchase */
const awaitingApproval = ({ cost, currency }) =>
  h("p.notice.info", null, `Your purchase of ${money(cost, currency)} is waiting for approval.`);

/** @param {v1.TournamentSettings} settings @param {v1.Progress} progress */
const terms = ({ startingStack, currency }, { entries, prizePool }) =>
  h(
    "dl.stats",
    null,
    stat("Entries", chips(entries)),
    stat("Prize pool", money(prizePool, currency)),
    stat("Starting stack", chips(startingStack)),
  );

/** @param {v1.TournamentSettings} settings @param {v1.Progress} progress */
function start({ startTime, startWhenFull, maxEntries }, { entries, startMissed }) {
  if (startMissed) {
    return h("p.notice.info", null, "The start is delayed, until the director gives the word.");
  }
  if (startTime) {
    return [
      h("p.large", { role: "timer" }, countdown(until(startTime))),
      h("p.muted", null, `It starts on ${dateAndTime(startTime)}.`),
    ];
  }
  const missing = plural(maxEntries - entries, "more player");
  const when = startWhenFull ? `with ${missing}` : "when the director gives the word";
  return h("p.muted", null, `It starts ${when}.`);
}

/** @param {Game} game @param {v1.TournamentSettings} settings @param {v1.Progress} progress */
function outsider(game, settings, progress) {
  const standings = h("a.button", { href: href("tournament", game.eventId) }, "See the standings");
  if (progress.state === "TOURNAMENT_STATE_CANCELLED") {
    return placard(
      "This tournament was cancelled",
      progress.reason && h("p", null, name(progress.reason)),
      game.entry && h("p.muted", null, "Your entry has been refunded."),
      h("a.button", { href: href("events") }, "My events"),
    );
  }
  const { purchase } = game.now;
  if (progress.full && !purchase) {
    const later = !progress.clock && " A place opens if someone unregisters.";
    const most = `It takes ${plural(settings.maxEntries, "entry", "entries")}.`;
    return placard("This tournament is full", h("p.muted", null, most, later), standings);
  }
  if (!progress.registrationOpen && !progress.full) {
    const title = hasEnded(progress) ? "This tournament is over" : "Registration has closed";
    return placard(title, h("p.muted", null, "You have no entry in it."), standings);
  }
  const open = progress.clock ? "Late registration is open" : "Registration is open";
  return placard(
    progress.full ? "The last place is held for you" : open,
    !progress.clock && start(settings, progress),
    terms(settings, progress),
    purchase ? awaitingApproval(purchase) : enterButton(game, "Register", entryCost(settings)),
  );
}

/** @param {Game} game @param {v1.TournamentSettings} settings @param {v1.Progress} progress */
function waiting(game, settings, progress) {
  const { id, bySeat, displayName = "" } = game.now.entry ?? {};
  const fields = { tournamentId: game.eventId };
  const refund = bySeat
    ? "You give up the seat that you won, and are paid its value."
    : "Your entry is withdrawn and refunded.";
  const withdraw = () =>
    ask({
      title: "Unregister?",
      body: h("p", null, refund),
      confirm: "Unregister",
      submit: () => request(game, "TournamentService/Unregister", fields, id),
      changes: game.now,
      lapsed: () =>
        game.now.entry?.state !== "ENTRY_STATE_REGISTERED" &&
        "This entry can no longer be withdrawn.",
    });
  return placard(
    ["You are in, ", name(displayName)],
    start(settings, progress),
    terms(settings, progress),
    h("p.muted", null, "Keep this page open: it takes you to your seat."),
    bySeat && !settings.seatsRefundable
      ? h("p.muted", null, "You won this seat in a satellite. It cannot be exchanged for money.")
      : busyButton("Unregister", withdraw, "quiet"),
  );
}

/** @param {Game} game @param {v1.Entry} entry @param {Offers} offers */
function busted(game, entry, { rebuyCost, isCurrent }) {
  const { rebuyDeadline } = entry;
  const title = "You are out of chips";
  if (!rebuyDeadline) {
    return placard(
      title,
      h("p.muted", null, "Your place is settled when every table's hand ends."),
    );
  }
  const fields = { tournamentId: game.eventId };
  const rebuy = () => buy(game, "TournamentService/BuyRebuy", entry);
  const decline = () => request(game, "TournamentService/DeclineRebuy", fields, occasionOf(entry));
  const label = `Rebuy for ${money(rebuyCost ?? 0, game.currency)}`;
  const { purchase } = game.now;
  const stack = chips(game.tournament?.settings?.rebuy?.chips ?? 0);
  return placard(
    title,
    h("p.large", { role: "timer" }, isClockHeld() ? "Held" : countdown(until(rebuyDeadline))),
    h("p.muted", null, `A rebuy keeps your seat, with ${stack} chips.`),
    purchase
      ? awaitingApproval(purchase)
      : rebuyCost && busyButton(label, rebuy, "primary", isCurrent),
    busyButton("No, I am done", decline),
  );
}

/**
 * @param {Game} game
 * @param {v1.Entry} entry
 * @param {v1.Progress} progress
 * @param {Offers} offers
 */
function result(game, entry, progress, { reEntryCost, isCurrent }) {
  const { place, prize, bountiesWon, knockouts, seatPrize, tiedWith } = entry;
  const { purchase } = game.now;
  const dealt = struckShare(game);
  const isCancelled = progress.state === "TOURNAMENT_STATE_CANCELLED";
  const finish = place === 1 && !isCancelled ? "You won!" : `You finished ${ordinal(place)}`;
  const notes = [
    entry.disqualified && "You were disqualified.",
    isCancelled && "The tournament was cancelled.",
    wasSettled(progress) && "The prizes that were left were shared among those still in.",
    dealt &&
      `The deal paid you ${money(dealt, game.currency)}${dealt === prize ? "" : " of this"}.`,
    tiedWith > 0 &&
      `You tied with ${plural(tiedWith, "other player")}. You share this place, and any prizes for the places that you cover.`,
    (progress.registrationOpen || progress.full) && "Places can change until registration closes.",
    SEAT_PRIZES[seatPrize],
  ];
  return placard(
    finish,
    (Number(prize) > 0 || place === 1) && icon("trophy"),
    Number(prize) > 0 && h("p.large", null, money(prize, game.currency)),
    h(
      "dl.stats",
      null,
      stat("Place", `${ordinal(place)} of ${chips(progress.entries)}`),
      stat("Knockouts", chips(knockouts)),
      Number(bountiesWon) > 0 && stat("Bounties", money(bountiesWon, game.currency)),
    ),
    notes.map((note) => note && h("p.muted", null, note)),
    purchase
      ? awaitingApproval(purchase)
      : reEntryCost && enterButton(game, "Re-enter", reEntryCost, isCurrent),
    h("a.button", { href: href("tournament", game.eventId) }, "See the standings"),
    game.lastHandId && newTab(href("hand", game.lastHandId), "Replay your last hand"),
  );
}
