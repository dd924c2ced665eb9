// Proposing a deal, and recording the players' answers.

import { call, command } from "../api/calls.js";
import { button, section } from "../staff/layout.js";
import { isUnderWay } from "../staff/words.js";
import { dealTable } from "../tournament/payouts.js";
import { busyButton } from "../ui/busy.js";
import { ask } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { money, timeOfDay } from "../ui/format.js";
import { badge, name } from "../ui/parts.js";
import { Form } from "./form.js";
import { choice, MONEY } from "./kinds.js";
import { giveOrder } from "./order.js";
import { term } from "./terms.js";

/** @import { Subject } from "../tournament/subject.js" */

const MOST_PLAYERS = 10;

/** Nothing until a deal is possible. @param {Subject} subject */
export function dealPanel(subject) {
  const { deal, progress, settings } = subject.tournament;
  if (!isUnderWay(subject.tournament)) return undefined;
  if (deal?.state === "DEAL_STATE_PROPOSED") {
    return section(
      "Deal",
      badge("Proposed", "info"),
      h("p.muted", null, "It goes on offer once the hands under way have ended."),
    );
  }
  if (deal?.state === "DEAL_STATE_OFFERED") {
    /** @param {v1.DealShare} share */
    const cell = (share) =>
      share.accepted
        ? badge("Accepted", "good")
        : [true, false].map((accept) =>
            button(
              accept ? "Accept" : "Reject",
              () => answer(subject, deal, share, accept),
              "small",
            ),
          );
    return section(
      "Deal",
      badge(`On offer until ${timeOfDay(deal.expireTime ?? "")}`, "warn"),
      dealTable(deal, settings.currency, { title: "Answer", cell, look: "tools" }),
    );
  }
  if (!progress.prizesFinal || progress.playersLeft > MOST_PLAYERS || !Number(progress.prizePool))
    return undefined;
  return section(
    "Deal",
    busyButton("Propose a deal", () => propose(subject), "small"),
    h("p.muted", null, "Those left may share the prizes, if every one of them agrees."),
  );
}

/** @param {Subject} subject */
async function propose({ id, readings, tournament }) {
  const { currency } = tournament.settings;
  const request = { tournamentId: id, pageSize: MOST_PLAYERS };
  const left = (await call("TournamentService/ListStandings", request)).entries.filter(
    (entry) => !entry.place,
  );
  /** @param {Form} form */
  const when = (form) => form.text("kind") === "DEAL_KIND_AGREED";
  const form = new Form(
    [
      term(
        "kind",
        "Shared by",
        choice(
          ["DEAL_KIND_ICM", "ICM"],
          ["DEAL_KIND_CHIP_CHOP", "Chip chop"],
          ["DEAL_KIND_AGREED", "Agreed amounts"],
        ),
      ),
      term("leftToPlayFor", "Left to play for", MONEY, { blank: "Nothing" }),
      ...left.map((entry, index) =>
        term(`shares.${index}`, entry.displayName, MONEY, { required: true, when }),
      ),
    ],
    currency,
  );
  return giveOrder(readings, "TournamentService/ProposeDeal", {
    title: "Propose a deal",
    about:
      "No new hand starts until it is answered. A hand under way may still change the amounts.",
    confirm: "Propose",
    done: "The deal is proposed.",
    inputs: (redraw) => form.view(redraw),
    wording: () => ({ currency, labels: { ...form.wording.labels, amounts: "The amounts" } }),
    request() {
      const { shares, ...terms } = form.read();
      const amounts =
        shares && Object.fromEntries(left.map((entry, index) => [entry.playerId, shares[index]]));
      return { tournamentId: id, ...terms, amounts };
    },
    show: ({ deal }) => deal && dealTable(deal, currency),
  });
}

/** @param {Subject} subject @param {v1.Deal} deal @param {v1.DealShare} share @param {boolean} accept */
function answer({ id, readings, tournament }, deal, { playerId, displayName, amount }, accept) {
  const request = { tournamentId: id, dealId: deal.id, playerId, accept };
  const outcome = accept
    ? ` agrees to take ${money(amount, tournament.settings.currency)}. The last yes strikes the deal.`
    : " says no, which ends the deal for everyone.";
  return ask({
    title: accept ? "Accept for this player?" : "Reject for this player?",
    body: h("p", null, h("b", null, name(displayName)), outcome),
    confirm: accept ? "Accept" : "Reject",
    danger: !accept,
    submit: () => command("TournamentService/AnswerDeal", request).then(() => readings.refresh()),
  });
}
