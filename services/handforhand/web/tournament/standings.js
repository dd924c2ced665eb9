// The standings, a page at a time. The server does the searching, so a large field costs no more.

import { call } from "../api/calls.js";
import { identity, isPlayer } from "../api/session.js";
import { href } from "../shell/links.js";
import { dataTable, nothing, section } from "../staff/layout.js";
import { Pager } from "../staff/paging.js";
import { inBigBlinds, isOver, isUnderWay } from "../staff/words.js";
import { h, typed } from "../ui/dom.js";
import { chips, money } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { badge, name } from "../ui/parts.js";

/** @import { Child } from "../ui/dom.js" */

const TYPING_MS = 150;
const TIES =
  "Players who finish together with equal stacks tie, as do a satellite’s winners. " +
  "They all take the best of their places and, but for a deal, share the prizes of those places.";

/** What is out of the ordinary about an entry. @param {v1.Entry} entry */
export function marksOf(entry) {
  const pending = Number(entry.pendingChips);
  const isIn = entry.state === "ENTRY_STATE_PLAYING";
  return [
    entry.state === "ENTRY_STATE_BUSTED" && badge("No chips", "warn"),
    entry.state === "ENTRY_STATE_REFUNDED" && badge("Refunded"),
    entry.tiedWith > 0 && badge("Tied"),
    entry.disqualified && badge(entry.place ? "Disqualified" : "To be disqualified", "bad"),
    isIn && entry.away && badge("Sitting out"),
    pending !== 0 && badge(`${pending > 0 ? "+" : ""}${chips(pending)} after the hand`, "info"),
    entry.pendingTableId && badge("Moves after the hand", "info"),
    ["SEAT_PRIZE_CLAIMED", "SEAT_PRIZE_TAKEN"].includes(entry.seatPrize) && badge("Seat", "good"),
  ].filter(Boolean);
}

/**
 * @param {import("./subject.js").Subject} subject
 * @param {string} title
 * @param {(entry: v1.Entry) => Child} [toolsFor]
 */
export function standings(subject, title, toolsFor) {
  let [query, typing] = ["", 0];
  const pager = new Pager("players", 25, () => reading.refresh());
  const reading = subject.readings.add(2000, async (signal) => {
    const request = { tournamentId: subject.id, query, ...pager.request };
    return { ...(await call("TournamentService/ListStandings", request, { signal })), ...request };
  });

  /** @param {Event} event */
  function oninput(event) {
    query = typed(event).trim();
    clearTimeout(typing);
    typing = setTimeout(() => pager.rewind(), TYPING_MS);
  }

  const input = { type: "search", "aria-label": "Search players", placeholder: "Name or id" };
  const search = h(
    ".search",
    null,
    icon("search"),
    h("input", { ...input, maxlength: 100, oninput }),
  );
  return () =>
    section(
      title,
      search,
      reading.show((page) => [
        page.entries.length > 0
          ? table(subject.tournament, page.entries, toolsFor)
          : nothing(page.query ? ["Nobody matches “", name(page.query), "”."] : "No entries yet."),
        page.entries.some(({ tiedWith }) => tiedWith > 0) && h("small.muted", null, TIES),
        pager.view(page),
      ]),
    );
}

/**
 * @param {import("../staff/words.js").Known} tournament
 * @param {v1.Entry[]} entries
 * @param {(entry: v1.Entry) => Child} [toolsFor]
 */
function table(tournament, entries, toolsFor) {
  const { settings, progress } = tournament;
  const isLive = isUnderWay(tournament);
  const isFinished = progress.state === "TOURNAMENT_STATE_FINISHED";
  const me = isPlayer() && identity()?.subject;
  /** @param {string} amount */
  const cash = (amount) => Number(amount) > 0 && money(amount, settings.currency);
  /** @param {v1.Entry} entry */
  const player = (entry) =>
    h(
      ".player",
      null,
      name(entry.displayName),
      isFinished && entry.place === 1 && badge("Winner", "good"),
      marksOf(entry),
    );
  /** @param {v1.Entry} entry */
  const seat = ({ tableId, tableNumber, seat }) => {
    const label = `Table ${tableNumber}, seat ${seat}`;
    const link = { href: href("table", tableId), "aria-label": label, title: label };
    return tableId && h("a", link, `${tableNumber}–${seat}`);
  };
  /** @param {v1.Entry} entry */
  const depth = (entry) => !entry.place && inBigBlinds(entry.stack, progress);
  return dataTable(
    "Entries",
    [
      Boolean(tournament.startTime) && {
        title: "Rank",
        cell: (entry) => entry.rank > 0 && chips(entry.rank),
        look: "number muted",
      },
      { title: "Player", cell: player, look: "main" },
      !isOver(tournament) && {
        title: "Stack",
        cell: (entry) => (entry.place ? "Out" : chips(entry.stack)),
        look: "number",
      },
      isLive && { title: "Depth", cell: depth, look: "number minor muted" },
      isLive && { title: "Seat", cell: seat, look: toolsFor ? "number minor" : "number" },
      entries.some((entry) => cash(entry.bounty)) && {
        title: "Bounty",
        cell: (entry) => cash(entry.bounty),
        look: "number minor",
      },
      entries.some((entry) => cash(entry.bountiesWon)) && {
        title: "Bounties won",
        cell: (entry) => cash(entry.bountiesWon),
        look: "number minor",
      },
      entries.some((entry) => cash(entry.prize)) && {
        title: "Prize",
        cell: (entry) => cash(entry.prize),
        look: "number",
      },
      toolsFor ? { title: "Commands", cell: toolsFor, look: "tools" } : false,
    ],
    entries,
    (entry) => ({
      key: entry.id,
      class: [isLive && entry.place > 0 && "muted", entry.playerId === me && "current"],
    }),
  );
}
