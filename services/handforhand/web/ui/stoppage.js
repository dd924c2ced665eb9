// A stop in a tournament's play that ends by the wall clock: an adjournment, or a shared break.

import { until } from "../api/time.js";
import { t } from "../words/t.js";
import { countdown, dateAndTime, timeOfDay } from "./format.js";

/** @param {v1.Progress} [progress]
 * @returns {{title: string, left: string, when: string} | undefined} */
export function stoppageOf(progress) {
  const { adjournment, synchronisedBreakEndTime: end } = progress ?? {};
  if (adjournment?.missed) {
    const [left, when] = [t("event.delayed"), t("event.waitingForDirector")];
    return { title: t("stoppage.adjourned"), left, when };
  }
  if (adjournment?.resumeTime) {
    return {
      title: t(adjournment.drawn ? "stoppage.adjourned" : "stoppage.lastHands"),
      left: countdown(until(adjournment.resumeTime)),
      when: t("stoppage.resumesOn", { time: dateAndTime(adjournment.resumeTime) }),
    };
  }
  if (!end || progress?.state === "TOURNAMENT_STATE_PAUSED") return undefined;
  const when = t("stoppage.resumesAt", { time: timeOfDay(end) });
  return { title: t("stoppage.sharedBreak"), left: countdown(until(end)), when };
}
