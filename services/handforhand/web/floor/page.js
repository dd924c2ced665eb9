// #/floor: every tournament and standalone table, and what needs attention now.

import { identity, mayDirect } from "../api/session.js";
import { remedyFor } from "../director/remedies.js";
import { isCutOff } from "../felt/outage.js";
import { href } from "../shell/links.js";
import { concernList, readAttention } from "../staff/attention.js";
import { tournamentLists } from "../staff/events.js";
import { masthead, section } from "../staff/layout.js";
import { Readings } from "../staff/reading.js";
import { isOver, isUnderWay } from "../staff/words.js";
import { h, live } from "../ui/dom.js";
import { chips, plural } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { badge, stat } from "../ui/parts.js";
import { standaloneTables } from "./standalone.js";

/** @import { Known } from "../staff/words.js" */

/** @param {import("../shell/router.js").Page} page */
export function open({ root, signal, setTitle }) {
  setTitle("Floor");
  root.classList.add("staff");
  const redraw = live(root, view);
  const readings = new Readings(signal, redraw);
  const attention = readAttention(readings);
  const lists = tournamentLists(readings, "tournament", links);
  const tables = standaloneTables(readings);
  redraw();

  /** @returns {import("../ui/dom.js").Child} */
  function view() {
    const create = h(
      "a.button.primary",
      { href: href("director", "new") },
      icon("plus"),
      "New tournament",
    );
    return [
      masthead("Floor", false, mayDirect() && !identity()?.eventId && create),
      readings.notice(),
      totals(lists.reading.value, tables.reading.value),
      attention &&
        (attention.isLate || isCutOff()
          ? section("Needs attention", false, notKnown())
          : section(
              "Needs attention",
              health(attention.value),
              attention.show((seen) => concerns(seen, readings)),
            )),
      lists.open(),
      tables.view(attention?.value?.concerns ?? []),
      lists.ended(),
      tables.closed(),
    ];
  }
}

/** @param {Known} tournament */
const links = (tournament) => [
  isOver(tournament)
    ? tournament.startTime && h("a.button.small", { href: href("hands", tournament.id) }, "Hands")
    : h("a.button.small", { href: href("clock", tournament.id) }, "Clock"),
  mayDirect() && h("a.button.small", { href: href("director", tournament.id) }, "Desk"),
];

/** @param {Known[]} [tournaments] @param {v1.Table[]} [tables] */
function totals(tournaments, tables) {
  const live = tournaments?.filter(isUnderWay) ?? [];
  const coming = tournaments?.filter((each) => !isUnderWay(each)) ?? [];
  const seated = tables?.map(({ seats }) => seats.length).filter(Boolean) ?? [];
  /** @param {number[]} counts */
  const sum = (counts) => (tournaments && tables ? chips(counts.reduce((a, b) => a + b, 0)) : "–");
  return h(
    "dl.panel.stats.totals",
    null,
    stat("Tournaments under way", sum([live.length])),
    stat("Players seated", sum([...live.map(({ progress }) => progress.playersLeft), ...seated])),
    stat("Tables in play", sum([...live.map(({ progress }) => progress.tables), seated.length])),
    stat("Registered for later", sum(coming.map(({ progress }) => progress.entries))),
  );
}

/** In place of an answer that is out of date. */
const notKnown = () =>
  h(
    "p.notice.bad",
    { role: "alert" },
    h("strong", null, "The server is not answering, so nothing is known of the floor. "),
    "Check this device’s network, and then the gateway.",
  );

/** @param {v1.GetAttentionResponse | undefined} seen */
function health(seen) {
  const items = seen?.services.map(({ name, replicas, overdueAlarms }) => {
    const state = !replicas
      ? "down"
      : overdueAlarms
        ? "late"
        : replicas > 1
          ? `${replicas} up`
          : "up";
    return h(
      "li",
      null,
      badge(`${name}: ${state}`, !replicas ? "bad" : overdueAlarms ? "warn" : "good"),
    );
  });
  return h("ul.row", { "aria-label": "Services" }, items);
}

/** @param {v1.GetAttentionResponse} seen @param {Readings} readings */
function concerns({ concerns, totalSize, complete }, readings) {
  const hidden = totalSize - concerns.length;
  return [
    concernList(concerns, (concern) => remedyFor(readings, concern)),
    hidden > 0 && h("small.muted", null, `And ${plural(hidden, "lesser concern")}.`),
    complete
      ? !totalSize && h("p.calm", null, icon("check"), "Nothing needs attention.")
      : h("p.notice.warn", null, "Some events could not be looked at."),
  ];
}
