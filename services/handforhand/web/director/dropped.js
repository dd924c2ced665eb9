// A move waits for the end of a hand, and by then it may be impossible. The desk says so, until the
// director has seen it.

import { call } from "../api/calls.js";
import { button } from "../staff/layout.js";
import { isOver } from "../staff/words.js";
import { tell } from "../tournament/telling.js";
import { h } from "../ui/dom.js";
import { timeOfDay } from "../ui/format.js";
import { recall, remember } from "../ui/storage.js";

/** @param {import("../tournament/subject.js").Subject} subject */
export function droppedMoves(subject) {
  const { id: tournamentId, readings } = subject;
  const key = `dropped-moves.${tournamentId}`;
  let dismissedTo = Number(recall(key) ?? 0);
  /** By their numbers. They are kept, since a large event's other moves soon fill the page.
   * @type {Map<number, v1.LogLine>} */
  const found = new Map();
  readings.add(2000, async (signal) => {
    const { lines } = await call(
      "TournamentService/ListLogLines",
      { tournamentId, topic: "LOG_TOPIC_MOVES" },
      { signal },
    );
    for (const line of lines) {
      if (line.event?.entryChanged?.droppedMove) found.set(Number(line.number), line);
    }
  });

  return () => {
    const unseen = [...found].filter(([number]) => number > dismissedTo).sort(([a], [b]) => a - b);
    if (!unseen.length || isOver(subject.tournament)) return undefined;
    function dismiss() {
      dismissedTo = Math.max(...unseen.map(([number]) => number));
      remember(key, String(dismissedTo));
      readings.redraw();
    }
    const { currency } = subject.tournament.settings;
    return h(
      ".notice.warn.row.spread",
      { role: "alert" },
      h(
        "div",
        null,
        unseen.map(([key, line]) =>
          h("p", { key }, `${timeOfDay(line.time ?? "")} · `, tell(line, currency)),
        ),
      ),
      button("Dismiss", dismiss, "small"),
    );
  };
}
