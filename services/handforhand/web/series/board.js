// #/series/ID: the leaderboard, the tournaments behind it, and what a player owes for them.

import { call } from "../api/calls.js";
import { identity, isPlayer, mayDirect } from "../api/session.js";
import { ownPart } from "../settle/own.js";
import { href } from "../shell/links.js";
import {
  dataTable,
  dotted,
  linkButton,
  masthead,
  nothing,
  section,
  twoLines,
} from "../staff/layout.js";
import { Pager } from "../staff/paging.js";
import { Readings } from "../staff/reading.js";
import { busyButton } from "../ui/busy.js";
import { h, live } from "../ui/dom.js";
import { dateAndTime, ordinal } from "../ui/format.js";
import { badge, name, stat, tournamentBadge } from "../ui/parts.js";
import { figure, t } from "../words/t.js";
import { showResults } from "./results.js";
import { pointsOf, scoringOf } from "./scoring.js";
import { saveStandings } from "./sheet.js";

/** @import { Child } from "../ui/dom.js" */

/** @param {import("../shell/router.js").Page} page @param {string} seriesId */
export function openBoard({ root, signal, setTitle }, seriesId) {
  const redraw = live(root, () => board.show(view));
  const readings = new Readings(signal, redraw, 10_000);
  const pager = new Pager("pager.players", 50, () => board.refresh());
  const board = readings.add(10_000, (signal) =>
    call("SeriesService/ListSeriesStandings", { seriesId, ...pager.request }, { signal }),
  );
  /** @type {{after: string, panel: Element} | undefined} */
  let owed;

  /** Asked for again when another tournament has ended. @param {v1.Round[]} played */
  function settlement(played) {
    const after = played.map((round) => round.tournamentId).join();
    if (owed?.after !== after) owed = { after, panel: ownPart([seriesId], signal) };
    return owed.panel;
  }

  /** @param {v1.ListSeriesStandingsResponse} page @returns {Child} */
  function view(page) {
    const { series, rounds, own, totalSize } = page;
    if (!series?.settings) return undefined;
    const played = rounds.filter(({ players }) => players > 0);
    const maySettle = mayDirect() && !identity()?.eventId && played.length > 0;
    setTitle(series.settings.name);
    return [
      masthead(
        name(series.settings.name),
        dotted(
          t("series.playedOf", { played: played.length, count: rounds.length }),
          totalSize > 0 && t("series.playerCount", { count: totalSize }),
        ),
        maySettle && linkButton(t("settle.title"), "settle", seriesId),
        totalSize > 0 && busyButton(t("series.csv"), () => saveStandings(series, signal)),
      ),
      readings.notice(),
      own && ownFigures(own),
      h(
        ".columns",
        null,
        section(
          t("series.standings"),
          false,
          totalSize ? standings(page) : nothing(t("series.noResult")),
          pager.view(page),
          h("small.muted", null, scoringOf(series.settings)),
        ),
        h(".stack", null, schedule(rounds), own && isPlayer() && settlement(played)),
      ),
    ];
  }
  redraw();
}

/** @param {v1.SeriesStanding} own */
const ownFigures = ({ rank, points, results }) =>
  h(
    "dl.panel.stats",
    { "aria-label": t("series.own") },
    stat(t("series.ownRank"), ordinal(rank)),
    stat(t("series.points"), figure(points)),
    stat(t("series.played"), figure(results.length)),
  );

/** @param {v1.ListSeriesStandingsResponse} page */
function standings({ standings: rows, rounds, own }) {
  const written = pointsOf(rows);
  /** @param {v1.SeriesStanding} row */
  const player = (row) =>
    h(
      "button.who.truncate",
      { type: "button", onclick: () => showResults(row, rounds) },
      name(row.displayName),
    );
  return dataTable(
    t("series.standings"),
    [
      { title: "#", cell: (row) => figure(row.rank), look: "number" },
      { title: t("series.player"), cell: player, look: "main" },
      { title: t("series.played"), cell: (row) => figure(row.results.length), look: "number" },
      { title: t("series.wins"), cell: (row) => figure(row.wins), look: "number minor" },
      { title: t("series.knockouts"), cell: (row) => figure(row.knockouts), look: "number minor" },
      {
        title: t("series.points"),
        cell: (row) => h("b", null, written(row.points)),
        look: "number",
      },
    ],
    rows,
    ({ playerId }) => ({ key: playerId, class: playerId === own?.playerId && "current" }),
  );
}

/** @param {v1.Round[]} rounds */
function schedule(rounds) {
  /** @param {v1.Round} round */
  function line({ tournamentId, name: title, state, startTime, players, deleted }) {
    const mayOpen = [tournamentId, ""].includes(identity()?.eventId ?? "");
    const link = h("a", { href: href("tournament", tournamentId) }, name(title));
    const facts = dotted(
      startTime && dateAndTime(startTime),
      players > 0 && t("series.playerCount", { count: players }),
    );
    return h(
      "li",
      { key: tournamentId },
      deleted
        ? [h("span.muted", null, t("series.notScored")), badge(t("series.deleted"))]
        : [
            twoLines(mayOpen ? link : name(title), facts),
            tournamentBadge(/** @type {v1.Progress} */ ({ state })),
          ],
    );
  }
  return section(
    t("series.tournaments"),
    false,
    rounds.length ? h("ol.rounds", null, rounds.map(line)) : nothing(t("series.noTournament")),
  );
}
