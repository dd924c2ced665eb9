// The two charts: the field, and the leaders' stacks.

import { call } from "../api/calls.js";
import { nothing, section } from "../staff/layout.js";
import { unlessSame } from "../staff/redrawing.js";
import { lineChart } from "./chart.js";

/** @import { Line } from "./chart.js" */

/** @param {v1.GetTournamentHistoryResponse} history @returns {Line[]} */
const fieldLines = ({ samples }) => [
  {
    label: "Players left",
    values: samples.map((sample) => sample.playersLeft),
    colour: "var(--accent)",
    look: "filled",
  },
  {
    label: "Entries",
    values: samples.map((sample) => sample.entries),
    colour: "var(--muted)",
    look: "dashed",
  },
];

/** @param {v1.GetTournamentHistoryResponse} history @returns {Line[]} */
const stackLines = ({ samples, stacks }) => [
  ...stacks.map(({ displayName, points }, rank) => {
    const held = new Map(points.map(({ sample, stack }) => [sample, Number(stack)]));
    const values = samples.map((_, index) => held.get(index));
    return { label: displayName, values, colour: `var(--series-${(rank % 5) + 1})` };
  }),
  {
    label: "Average",
    values: samples.map((sample) => Number(sample.averageStack)),
    colour: "var(--muted)",
    look: "dashed",
  },
];

/** @param {import("./subject.js").Subject} subject */
export function charts({ id, readings }) {
  const reading = readings.add(4000, (signal) =>
    call("TournamentService/GetTournamentHistory", { tournamentId: id }, { signal }),
  );

  /** @param {string} title @param {typeof fieldLines} linesOf */
  function panel(title, linesOf) {
    const draw = lineChart(title);
    const view = unlessSame((/** @type {v1.GetTournamentHistoryResponse} */ history) =>
      history.samples.length > 1
        ? draw(history.samples, linesOf(history))
        : nothing("The chart is drawn as play goes on."),
    );
    return () => section(title, false, reading.show(view));
  }

  const panels = [panel("The field", fieldLines), panel("Leaders’ stacks", stackLines)];
  return () => panels.map((view) => view());
}
