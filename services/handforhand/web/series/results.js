// One player's results in a series, tournament by tournament.

import { dataTable, dotted, twoLines } from "../staff/layout.js";
import { ask } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { date, ordinal } from "../ui/format.js";
import { name } from "../ui/parts.js";
import { t } from "../words/t.js";
import { pointsOf } from "./scoring.js";

/** @param {v1.SeriesStanding} standing @param {v1.Round[]} rounds */
export function showResults({ displayName, results }, rounds) {
  /** @param {v1.SeriesResult} result */
  function title({ tournamentId, counted, knockouts }) {
    const round = rounds.find((each) => each.tournamentId === tournamentId);
    return twoLines(
      name(round?.name ?? ""),
      dotted(
        round?.startTime && date(round.startTime),
        knockouts > 0 && t("series.knockoutCount", { count: knockouts }),
        !counted && t("series.dropped"),
      ),
    );
  }
  /** @param {v1.SeriesResult} result */
  const place = (result) =>
    result.disqualified ? t("series.disqualified") : ordinal(result.place);
  const written = pointsOf(results);
  /** @param {v1.SeriesResult} result */
  const points = (result) => h(result.counted ? "b" : "s.muted", null, written(result.points));
  const table = dataTable(
    t("series.results"),
    [
      { title: t("series.tournament"), cell: title, look: "main" },
      { title: t("series.place"), cell: place, look: "number" },
      { title: t("series.points"), cell: points, look: "number" },
    ],
    results,
  );
  return ask({ title: displayName, body: h(".staff", null, table) });
}
