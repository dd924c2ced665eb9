// A table's events in a dealer's words.

import { href } from "../shell/links.js";
import { h } from "../ui/dom.js";
import { blindsAndAnte, chips, enumWords } from "../ui/format.js";
import { name } from "../ui/parts.js";
import { inline } from "./cards.js";
import { winningHand } from "./names.js";

/** @import { Child } from "../ui/dom.js" */
/** @import { Scene } from "./scene.js" */

const MOST_LINES = 250;

/** @type {Partial<Record<v1.Decision, string>>} */
const VERBS = { DECISION_CALL: "calls", DECISION_BET: "bets", DECISION_RAISE: "raises to" };

/** @type {Partial<Record<v1.LeaveCause, string>>} */
const LEAVE_CAUSES = {
  LEAVE_CAUSE_ABSENT: ", after sitting out for too long",
  LEAVE_CAUSE_BROKE: ", after too long without chips",
};

/**
 * @param {Scene} scene as it is before the event
 * @param {v1.TableEvent} event
 * @returns {Child} nothing if the event is not worth a line
 */
export function narrate(scene, { handStarted, posted, acted, boardDealt, potAwarded, ...event }) {
  const who = (/** @type {{seat: number}} */ { seat }) =>
    name(scene.seat(seat)?.displayName ?? `Seat ${seat}`);
  if (handStarted?.hand) {
    const { number, blinds } = handStarted.hand;
    return h("b.heading", null, `Hand ${chips(number)} `, h("small", null, blindsAndAnte(blinds)));
  }
  if (posted) return h("span.muted", null, who(posted), ` posts ${post(posted, scene)}`);
  if (acted) return [who(acted), ` ${action(acted, Number(scene.seat(acted.seat)?.bet ?? 0))}`];
  if (boardDealt) {
    const street = ["Turn", "River"][(scene.table.hand?.board.length ?? 0) - 3] ?? "Flop";
    return [h("b", null, `${street} `), inline(boardDealt.cards)];
  }
  if (potAwarded) return award(potAwarded, scene, who);
  const { betReturned, shown, mucked, presenceChanged, seatChanged, seatLeft } = event;
  if (betReturned) {
    return h("span.muted", null, who(betReturned), ` takes back ${chips(betReturned.amount)}`);
  }
  if (shown) return [who(shown), " shows ", inline(shown.cards)];
  if (mucked) return [who(mucked), " mucks"];
  if (presenceChanged) {
    const left = presenceChanged.timedOut ? " runs out of time" : " sits out";
    return h("span.muted", null, who(presenceChanged), presenceChanged.away ? left : " is back");
  }
  if (seatChanged && !scene.seat(seatChanged.seat)) {
    return [name(seatChanged.displayName), ` sits down with ${chips(seatChanged.stack)}`];
  }
  if (seatLeft) {
    const why = LEAVE_CAUSES[seatLeft.leaveCause] ?? "";
    return [name(seatLeft.displayName), ` leaves with ${chips(seatLeft.stack)}${why}`];
  }
  if (event.stateChanged === "TABLE_STATE_STOPPED") return h("b", null, "Play has stopped");
  return event.handVoided && h("b", null, "The hand is void, and the stacks go back");
}

/** @param {v1.Posted} posted @param {Scene} scene */
function post(posted, scene) {
  const amount = chips(posted.amount);
  if (posted.kind === "POST_KIND_DEAD_BLIND") return `${amount} dead, straight into the pot`;
  if (scene.isToComeIn(posted)) return `a live big blind, ${amount}, to come in`;
  return `the ${enumWords(posted.kind, "POST_KIND").toLowerCase()}, ${amount}`;
}

/**
 * @param {v1.PotAwarded} awarded
 * @param {Scene} scene
 * @param {(share: v1.PotShare) => Child} who
 */
function award({ shares, category, kicker }, scene, who) {
  const named = winningHand({ ...shares[0], category, kicker }).toLowerCase();
  const winners = shares.map((share, index) => [
    index > 0 && (index < shares.length - 1 ? ", " : " and "),
    who(share),
    `${index ? "" : " wins"} ${chips(share.amount)}`,
  ]);
  const isAll = shares.reduce((sum, { amount }) => sum + Number(amount), 0) >= scene.pot;
  const from = scene.wins.length ? " from a side pot" : isAll ? "" : " from the main pot";
  const how = `${from}${shares.length > 1 ? ", in a tie" : ""}`;
  const isUneven = shares.some(({ amount }) => amount !== shares[0].amount);
  return [
    h("b.win", null, winners, how, named && `: ${named}`),
    isUneven && h("small.muted", null, "Odd chips go to the button’s left"),
  ];
}

/** @param {v1.Acted} acted @param {number} betBefore */
function action({ decision, bet, stack }, betBefore) {
  if (!VERBS[decision]) return decision === "DECISION_FOLD" ? "folds" : "checks";
  const amount = Number(bet) - (decision === "DECISION_CALL" ? betBefore : 0);
  return `${VERBS[decision]} ${chips(amount)}${Number(stack) ? "" : ", all-in"}`;
}

/** The latest lines of a live table. */
export class Story {
  /** @type {Child[]} */
  #lines = [];
  #count = 0;

  /** @param {Child} line */
  add(line) {
    if (!line) return;
    this.#lines = [...this.#lines.slice(1 - MOST_LINES), h("p", { key: this.#count++ }, line)];
  }

  /** Applies an event to a scene, and tells of it. @param {Scene} scene @param {v1.TableEvent} event */
  play(scene, event) {
    this.add(narrate(scene, event));
    scene.apply(event);
    if (event.handEnded) this.add(newTab(href("hand", event.handEnded.handId), "Replay this hand"));
  }

  view() {
    const lines = this.#count ? this.#lines : h("p.muted", null, "The play is written up here.");
    return h(
      ".story",
      { role: "log", "aria-label": "Play so far", tabindex: 0 },
      h("div", null, lines),
    );
  }
}

/**
 * A link that leaves the table open. With an opener, the new tab has this tab's token.
 * @param {string} to
 * @param {Child} label
 */
export const newTab = (to, label) => h("a", { href: to, target: "_blank", rel: "opener" }, label);
