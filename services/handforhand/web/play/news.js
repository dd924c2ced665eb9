// What a player is told of their entry and their tournament.

import { tellEdit } from "../tournament/edits.js";
import { render } from "../ui/dom.js";
import { blindsAndAnte, money } from "../ui/format.js";
import { recall, remember } from "../ui/storage.js";
import { t, translated } from "../words/t.js";

/** @typedef {{tone?: import("../ui/parts.js").Tone, isMinor?: boolean, isCall?: boolean}} Manner */
/** @typedef {Manner & {text: string}} News */

const MOST_REVISIONS = 50;

/** @type {Partial<Record<v1.Milestone | v1.DealState, Manner & {key: import("../words/t.js").Key}>>} */
const NOTICES = {
  MILESTONE_BREAK_BEGAN: { key: "news.break", isMinor: true },
  MILESTONE_SYNCHRONISED_BREAK_BEGAN: { key: "news.break", isMinor: true },
  MILESTONE_ADJOURNMENT_CALLED: { key: "news.lastHands", tone: "info" },
  MILESTONE_PAUSED: { key: "news.paused", isMinor: true },
  MILESTONE_RESUMED: { key: "news.resumed", isMinor: true },
  MILESTONE_REGISTRATION_CLOSED: { key: "news.registrationClosed", isMinor: true },
  MILESTONE_REBUYS_CLOSED: { key: "news.rebuysClosed", isMinor: true },
  MILESTONE_HAND_FOR_HAND_BEGAN: { key: "news.handForHand", tone: "warn" },
  MILESTONE_HAND_FOR_HAND_ENDED: { key: "news.handForHandOver" },
  DEAL_STATE_PROPOSED: { key: "news.dealProposed" },
  DEAL_STATE_STRUCK: { key: "news.dealStruck", tone: "good" },
  DEAL_STATE_REJECTED: { key: "news.dealRejected" },
  DEAL_STATE_LAPSED: { key: "news.dealLapsed" },
};

/** @param {keyof typeof NOTICES} about @returns {News | undefined} */
function notice(about) {
  const found = NOTICES[about];
  return found && { ...found, text: t(found.key) };
}

/**
 * @param {v1.TournamentEvent} event
 * @param {import("./game.js").Game} game as it is after the event
 * @returns {News | undefined}
 */
export function news({ milestone, dealChanged, entryChanged, knockout, ...event }, game) {
  if (event.alternateChanged) return lineNews(event.alternateChanged, "line.admitted");
  if (event.penalty) return penaltyNews(event.penalty);
  if (event.settingsChanged) {
    const told = document.createElement("span");
    render(told, tellEdit(event.settingsChanged));
    return { text: told.textContent ?? "", tone: "info" };
  }
  if (dealChanged) {
    const isCancelled = game.tournament?.progress?.state === "TOURNAMENT_STATE_CANCELLED";
    return isCancelled ? undefined : notice(dealChanged.state);
  }
  const clock = game.tournament?.progress?.clock;
  if (milestone === "MILESTONE_LEVEL_BEGAN" && clock) {
    const text = t("news.level", { level: clock.level, blinds: blindsAndAnte(clock.blinds) });
    return { text, isMinor: clock.level === 1 || !game.entry?.tableId };
  }
  if (milestone) return notice(milestone);
  if (entryChanged?.seatChange) {
    const { reason, toTableNumber: table, seat } = entryChanged.seatChange;
    const moved = translated(`news.${reason}`, { table, seat });
    return { text: moved ?? t("news.seated", { table, seat }), tone: "info", isMinor: !moved };
  }
  const share = knockout?.shares.find(({ playerId }) => playerId === game.player.subject);
  if (!share || !Number(share.paid)) return undefined;
  return { text: t("news.bounty", { amount: money(share.paid, game.currency) }), tone: "good" };
}

/** @param {v1.Penalty} penalty of anyone at the table @returns {News} */
function penaltyNews({ change, displayName: player, hands: count, reason }) {
  const ruling =
    change === "PENALTY_CHANGE_GIVEN"
      ? t("penalty.given", { player, count })
      : t(change === "PENALTY_CHANGE_WARNED" ? "penalty.warned" : "penalty.lifted", { player });
  return { text: reason ? t("penalty.because", { ruling, reason }) : ruling, tone: "warn" };
}

/** @param {v1.Alternate} alternate the player @param {"line.admitted" | "line.seated"} good
 * @returns {News | undefined} */
export function lineNews({ state }, good) {
  if (state === "ALTERNATE_STATE_ADMITTED") return { text: t(good), tone: "good", isCall: true };
  if (state === "ALTERNATE_STATE_TURNED_AWAY") return { text: t("line.turnedAway"), tone: "warn" };
  return state === "ALTERNATE_STATE_WITHDRAWN" ? { text: t("line.noLonger") } : undefined;
}

/** Notes that this device has seen a tournament as it is. @param {v1.Tournament} tournament
 * @returns whether it had seen it before an edit */
export function noteRevision({ id, revision }) {
  /** @type {Map<string, number>} */
  const seen = new Map(JSON.parse(recall("revisions") ?? "[]"));
  const isEdited = (seen.get(id) ?? revision) < revision;
  remember("revisions", JSON.stringify([...seen.set(id, revision)].slice(-MOST_REVISIONS)));
  return isEdited;
}

/** Nothing if it was their own choice. @param {v1.LeaveCause} cause */
export const whySeatWasLost = (cause) => translated(`news.${cause}`);

/** @param {v1.Seat} seat that the player has left @param {string} currency @returns {News} */
export function seatNews({ leaveCause, stack }, currency) {
  const paid = t("news.cashedOut", { amount: money(stack, currency) });
  const why = whySeatWasLost(leaveCause);
  return why ? { text: Number(stack) ? `${why} ${paid}` : why, tone: "warn" } : { text: paid };
}

/** @param {v1.Purchase} purchase @returns {News | undefined} */
export function purchaseNews({ state, cost, currency, note }) {
  const values = { cost: money(cost, currency), note };
  switch (state) {
    case "PURCHASE_STATE_APPROVED":
      return { text: t("news.approved", values), tone: "good" };
    case "PURCHASE_STATE_REFUSED":
      return { text: t(note ? "news.refusedBecause" : "news.refused", values), tone: "bad" };
    case "PURCHASE_STATE_LAPSED":
      return { text: t("news.notInTime", values), tone: "warn" };
    default:
      return undefined;
  }
}
