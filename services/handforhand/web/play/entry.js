// A tournament entry when it is not at a table: before the start, out of chips, and at the end.

import { command } from "../api/calls.js";
import { until } from "../api/time.js";
import { hasEnded } from "../felt/event.js";
import { placard } from "../felt/frame.js";
import { newTab } from "../felt/story.js";
import { href } from "../shell/links.js";
import { busyButton } from "../ui/busy.js";
import { ask } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { chips, countdown, dateAndTime, money, ordinal, plural } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { name, stat } from "../ui/parts.js";

/** @import { Game } from "./game.js" */

/** @type {Partial<Record<v1.SeatPrize, string>>} */
const SEAT_PRIZES = {
  SEAT_PRIZE_CLAIMED: "You have won a seat. It is being booked.",
  SEAT_PRIZE_TAKEN: "You have won a seat, and are registered. It is under My events.",
  SEAT_PRIZE_PAID_IN_CASH: "The seat that you won could not be booked, so its value is paid.",
};

/** What an entry costs in all. @param {v1.TournamentSettings} settings */
export const entryCost = ({ buyIn, fee, bounty }) =>
  BigInt(buyIn) + BigInt(fee) + BigInt(bounty?.amount ?? 0);

/** @param {Game} game @param {v1.GetEntryResponse | undefined} offers */
export function entryPlacard(game, offers) {
  const { entry, tournament } = game;
  const { settings, progress } = tournament ?? {};
  if (!settings || !progress) return undefined;
  switch (entry?.state) {
    case "ENTRY_STATE_REGISTERED":
      return waiting(game, settings, progress);
    case "ENTRY_STATE_PLAYING":
      return undefined;
    case "ENTRY_STATE_BUSTED":
      return busted(game, entry, offers?.rebuyCost);
    case "ENTRY_STATE_OUT":
      return result(game, offers?.entry ?? entry, progress, offers?.reEntryCost);
    default:
      return outsider(game, settings, progress);
  }
}

/** @param {Game} game @param {string} verb @param {string | bigint} cost */
function enterButton(game, verb, cost) {
  if (game.purchase) return awaitingApproval(game.purchase);
  const request = { tournamentId: game.eventId, displayName: game.player.displayName };
  const label = Number(cost) ? `${verb} for ${money(cost, game.currency)}` : verb;
  return busyButton(label, () => command("TournamentService/Register", request), "primary");
}

/** @param {v1.Purchase} purchase */
export const awaitingApproval = ({ cost, currency }) =>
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
function start({ startTime, startWhenFull, maxEntries }, { entries }) {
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
  if (!progress.registrationOpen) {
    const title = hasEnded(progress) ? "This tournament is over" : "Registration has closed";
    return placard(title, h("p.muted", null, "You have no entry in it."), standings);
  }
  return placard(
    progress.clock ? "Late registration is open" : "Registration is open",
    !progress.clock && start(settings, progress),
    terms(settings, progress),
    enterButton(game, "Register", entryCost(settings)),
  );
}

/** @param {Game} game @param {v1.TournamentSettings} settings @param {v1.Progress} progress */
function waiting(game, settings, progress) {
  const withdraw = () =>
    ask({
      title: "Unregister?",
      body: h("p", null, "Your entry is withdrawn and refunded."),
      confirm: "Unregister",
      submit: () => command("TournamentService/Unregister", { tournamentId: game.eventId }),
    });
  return placard(
    ["You are in, ", name(game.entry?.displayName ?? "")],
    start(settings, progress),
    terms(settings, progress),
    h("p.muted", null, "Keep this page open: it takes you to your seat."),
    busyButton("Unregister", withdraw, "quiet"),
  );
}

/** @param {Game} game @param {v1.Entry} entry @param {string | undefined} cost of a rebuy */
function busted(game, { rebuyDeadline }, cost) {
  const title = "You are out of chips";
  if (!rebuyDeadline) {
    return placard(
      title,
      h("p.muted", null, "Your place is settled when every table's hand ends."),
    );
  }
  const request = { tournamentId: game.eventId };
  const rebuy = () => command("TournamentService/BuyRebuy", request);
  const stack = chips(game.tournament?.settings?.rebuy?.chips ?? 0);
  return placard(
    title,
    h("p.large", { role: "timer" }, countdown(until(rebuyDeadline))),
    h("p.muted", null, `A rebuy keeps your seat, with ${stack} chips.`),
    game.purchase
      ? awaitingApproval(game.purchase)
      : cost && busyButton(`Rebuy for ${money(cost, game.currency)}`, rebuy, "primary"),
    busyButton("No, I am done", () => command("TournamentService/DeclineRebuy", request)),
  );
}

/**
 * @param {Game} game
 * @param {v1.Entry} entry
 * @param {v1.Progress} progress
 * @param {string | undefined} cost of a re-entry
 */
function result(game, entry, progress, cost) {
  const { place, prize, bountiesWon, knockouts, seatPrize } = entry;
  const isCancelled = progress.state === "TOURNAMENT_STATE_CANCELLED";
  const finish = place === 1 && !isCancelled ? "You won!" : `You finished ${ordinal(place)}`;
  const notes = [
    entry.disqualified && "You were disqualified.",
    isCancelled && "The tournament was cancelled.",
    progress.registrationOpen && "Places can change until registration closes.",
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
    (cost || game.purchase) && enterButton(game, "Re-enter", cost ?? "0"),
    h("a.button", { href: href("tournament", game.eventId) }, "See the standings"),
    game.lastHandId && newTab(href("hand", game.lastHandId), "Replay your last hand"),
  );
}
