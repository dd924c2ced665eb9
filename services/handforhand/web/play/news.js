// What a player is told of their entry and their tournament.

import { blindsAndAnte, money } from "../ui/format.js";

/** @typedef {{text: string, tone?: import("../ui/parts.js").Tone, isMinor?: boolean}} News */

/** @type {Partial<Record<v1.MoveReason, string>>} */
const MOVES = {
  MOVE_REASON_BALANCE: "To balance the tables, you have moved to",
  MOVE_REASON_TABLE_BROKE: "Your table has broken. You have moved to",
  MOVE_REASON_FINAL_TABLE: "You have made the final table. You have moved to",
  MOVE_REASON_DIRECTOR: "The director has moved you to",
};

/** @type {Partial<Record<v1.Milestone, News>>} */
const MILESTONES = {
  MILESTONE_BREAK_BEGAN: { text: "The break starts after this hand.", isMinor: true },
  MILESTONE_PAUSED: { text: "Play is paused.", isMinor: true },
  MILESTONE_RESUMED: { text: "Play has resumed.", isMinor: true },
  MILESTONE_REGISTRATION_CLOSED: { text: "Registration has closed.", isMinor: true },
  MILESTONE_REBUYS_CLOSED: { text: "The rebuy period is over.", isMinor: true },
  MILESTONE_HAND_FOR_HAND_BEGAN: {
    text: "Hand-for-hand: every table plays one hand, then waits for the others.",
    tone: "warn",
  },
  MILESTONE_HAND_FOR_HAND_ENDED: { text: "Hand-for-hand is over." },
};

/** @type {Partial<Record<v1.DealState, News>>} */
const DEALS = {
  DEAL_STATE_PROPOSED: { text: "A deal has been proposed. It is offered after this hand." },
  DEAL_STATE_STRUCK: { text: "Everyone has accepted the deal.", tone: "good" },
  DEAL_STATE_REJECTED: { text: "The deal was rejected. Play goes on." },
  DEAL_STATE_LAPSED: { text: "The deal has lapsed. Play goes on." },
};

/**
 * @param {v1.TournamentEvent} event
 * @param {import("./game.js").Game} game as it is after the event
 * @returns {News | undefined}
 */
export function news({ milestone, dealChanged, entryChanged, knockout }, game) {
  if (dealChanged) {
    const isCancelled = game.tournament?.progress?.state === "TOURNAMENT_STATE_CANCELLED";
    return isCancelled ? undefined : DEALS[dealChanged.state];
  }
  const clock = game.tournament?.progress?.clock;
  if (milestone === "MILESTONE_LEVEL_BEGAN" && clock) {
    const text = `Level ${clock.level}: ${blindsAndAnte(clock.blinds)}.`;
    return { text, isMinor: clock.level === 1 || !game.entry?.tableId };
  }
  if (milestone) return MILESTONES[milestone];
  if (entryChanged?.seatChange) {
    const { reason, toTableNumber, seat } = entryChanged.seatChange;
    const text = `${MOVES[reason] ?? "You are at"} table ${toTableNumber}, seat ${seat}.`;
    return { text, tone: "info", isMinor: !MOVES[reason] };
  }
  const share = knockout?.shares.find(({ playerId }) => playerId === game.player.subject);
  if (!share || !Number(share.paid)) return undefined;
  return { text: `You win a bounty of ${money(share.paid, game.currency)}.`, tone: "good" };
}

/** @type {Partial<Record<v1.LeaveCause, string>>} */
const SEAT_LOSSES = {
  LEAVE_CAUSE_ABSENT: "You sat out for too long, and lost your seat.",
  LEAVE_CAUSE_BROKE: "You had no chips for too long, and lost your seat.",
};

/** Nothing if it was their own choice. @param {v1.LeaveCause} cause */
export const whySeatWasLost = (cause) => SEAT_LOSSES[cause];

/** @param {v1.Seat} seat that the player has left @param {string} currency @returns {News} */
export function seatNews({ leaveCause, stack }, currency) {
  const paid = `You cashed out ${money(stack, currency)}.`;
  const why = whySeatWasLost(leaveCause);
  return why ? { text: Number(stack) ? `${why} ${paid}` : why, tone: "warn" } : { text: paid };
}

/** @param {v1.Purchase} purchase @returns {News | undefined} */
export function purchaseNews({ state, cost, currency, note }) {
  const what = `Your purchase of ${money(cost, currency)}`;
  switch (state) {
    case "PURCHASE_STATE_APPROVED":
      return { text: `${what} was approved.`, tone: "good" };
    case "PURCHASE_STATE_REFUSED":
      return { text: `${what} was refused${note ? `: ${note}` : "."}`, tone: "bad" };
    case "PURCHASE_STATE_LAPSED":
      return { text: `${what} was not approved in time.`, tone: "warn" };
    default:
      return undefined;
  }
}
