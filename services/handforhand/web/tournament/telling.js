// A line of the log, in words. One of a kind that is not known here is passed over.

import { h } from "../ui/dom.js";
import { money, ordinal } from "../ui/format.js";
import { name } from "../ui/parts.js";
import { named, rich, t, translated } from "../words/t.js";
import { tellEdit } from "./edits.js";

/** @import { Child } from "../ui/dom.js" */

/** Commands that a player may have given too. */
const OF_A_DEAL = ["propose_deal", "accept_deal", "reject_deal"];

/** @param {{displayName: string}} player */
const who = ({ displayName }) => h("b", null, name(displayName));

/** @param {string} why */
const aside = (why) => why && h("span.muted", null, ` (${why})`);

/** In English, most commands go by their names: "correct_stack" is "Correct stack".
 * @param {string} command */
const titleOf = (command) =>
  translated(`command.${command}`) ??
  translated("command.unknown") ??
  command.charAt(0).toUpperCase() + command.slice(1).replaceAll("_", " ");

/** Only staff are sent these. @param {v1.Directive} directive */
const tellDirective = ({ command, detail, by, reason }) => [
  h("b", null, titleOf(command)),
  detail && [": ", name(detail)],
  h("small", null, name(by), reason && [" · “", name(reason), "”"]),
];

/** @param {v1.LogLine} line @param {string} currency @returns {Child} */
export function tell({ event = {}, directive, namedDetail, level, tableNumber: table }, currency) {
  if (directive) return tellDirective({ ...directive, detail: namedDetail || directive.detail });
  if (event.directed) {
    const command = h("b", null, titleOf(event.directed));
    return OF_A_DEAL.includes(event.directed) ? command : rich("log.byDirector", { command });
  }
  if (event.announcement) return rich("log.announced", { text: name(event.announcement) });
  if (event.entryChanged) return tellEntry(event.entryChanged, currency);
  if (event.settingsChanged) return tellEdit(event.settingsChanged);
  if (event.knockout) return tellKnockout(event.knockout, currency);
  if (event.dealChanged) return tellDeal(event.dealChanged);
  if (event.tableClosed) return t("log.tableBroken", { table });
  if (event.tableStopped) return t("log.tableStopped", { table });
  if (event.handVoided) return t("log.handVoid", { table });
  return translated(`log.${event.milestone}`, { level });
}

/** @param {v1.EntryChanged} news @param {string} currency */
function tellEntry({ change, entry, seatChange, droppedMove }, currency) {
  if (!entry) return false;
  const player = who(entry);
  if (droppedMove) {
    const { toTableNumber: to, cause } = droppedMove;
    return [rich("log.notMoved", { player, to }), aside(named("log", cause))];
  }
  if (seatChange) {
    const { fromTableNumber: from, toTableNumber: to, seat, reason } = seatChange;
    const move = rich(from ? "log.changesTable" : "log.takesSeat", { player, from, to, seat });
    return [move, aside(named("log", reason))];
  }
  if (change !== "ENTRY_CHANGE_PLACED") return false;
  if (entry.nextTournamentId) return rich("stages.goesThrough", { player });
  const place = ordinal(entry.place);
  return [
    rich(entry.disqualified ? "log.disqualified" : "log.finishes", { player, place }),
    entry.tiedWith > 0 && t("log.tiedWith", { count: entry.tiedWith }),
    Number(entry.prize) > 0 && t("log.forPrize", { amount: money(entry.prize, currency) }),
  ];
}

/** @param {v1.Knockout} knockout @param {string} currency */
function tellKnockout({ shares, displayName }, currency) {
  if (!shares.length) return false;
  const paid = shares.reduce((sum, share) => sum + Number(share.paid), 0);
  const winners = shares.map((share, index) => [index > 0 && ` ${t("log.and")} `, who(share)]);
  return [
    rich("log.knocksOut", { winners, count: shares.length, player: name(displayName) }),
    paid > 0 && t("log.forBounty", { amount: money(paid, currency) }),
  ];
}

/** @param {v1.Deal} deal */
function tellDeal({ id, state, shares }) {
  const [count, all] = [shares.filter((share) => share.accepted).length, shares.length];
  return state === "DEAL_STATE_OFFERED" && count
    ? t("log.dealAccepted", { id, count, all })
    : translated(`log.${state}`, { id, all });
}
