import { millis } from "../api/time.js";
import { chips, span } from "../ui/format.js";
import { t } from "../words/t.js";
import { dataTable } from "./layout.js";

/** Each step with its level, which is 0 for a break. @param {v1.Step[]} steps */
function timetable(steps) {
  let [levels, elapsed] = [0, 0];
  return steps.map((step, index) => {
    const row = { ...step, index, level: step.isBreak ? 0 : ++levels, startsAt: elapsed };
    elapsed += millis(step.duration);
    return row;
  });
}

/** "1:05", in hours and minutes. @param {number} ms */
function hoursIn(ms) {
  const minutes = Math.floor(ms / 60_000);
  return `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, "0")}`;
}

/**
 * @param {v1.Step[]} steps
 * @param {number} [current] the index of the one under way; those before it are left out
 */
export function levelTable(steps, current) {
  /** @param {v1.Step} step */
  const blindsOf = ({ blinds }) =>
    blinds ? `${chips(blinds.smallBlind ?? 0)} / ${chips(blinds.bigBlind)}` : t("event.break");
  /** @param {v1.Step} step */
  const anteOf = ({ blinds }) => blinds && (Number(blinds.ante) ? chips(blinds.ante) : "–");
  return dataTable(
    t("event.levelsAndBreaks"),
    [
      { title: t("column.level"), cell: (row) => row.level || "" },
      { title: t("column.blinds"), cell: blindsOf },
      { title: t("column.ante"), cell: anteOf, look: "number" },
      { title: t("column.length"), cell: (row) => span(millis(row.duration)), look: "number" },
      current === undefined && {
        title: t("column.starts"),
        cell: (row) => hoursIn(row.startsAt),
        look: "number minor muted",
      },
    ],
    timetable(steps).slice(current),
    (row) => ({
      class: [row.isBreak && "rest", row.index === current && "current"],
      "aria-current": row.index === current ? "step" : undefined,
    }),
  );
}
