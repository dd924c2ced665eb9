// How a series gives its points, in words.

import { figure, language, named, t } from "../words/t.js";

/** Writes the points of these rows so that they line up. @param {{points: number}[]} rows */
export function pointsOf(rows) {
  const minimumFractionDigits = rows.every(({ points }) => Number.isInteger(points)) ? 0 : 2;
  return new Intl.NumberFormat(language(), { minimumFractionDigits }).format;
}

/** A few sentences. @param {v1.SeriesSettings} settings */
export const scoringOf = ({
  formula,
  placePoints,
  bestResults,
  attendancePoints,
  knockoutPoints,
}) =>
  [
    placePoints.length
      ? t("series.fixed", { points: placePoints.map(figure).join(" · ") })
      : named("formula", formula),
    attendancePoints > 0 && t("series.forPlaying", { count: attendancePoints }),
    knockoutPoints > 0 && t("series.forKnockout", { count: knockoutPoints }),
    bestResults > 0 && t("series.best", { count: bestResults }),
    t("series.ties"),
  ]
    .filter(Boolean)
    .join(" ");
