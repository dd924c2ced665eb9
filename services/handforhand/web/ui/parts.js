// Small pieces that several pages draw. Their styles are in styles/components.css.

import { valuesOf } from "../api/refusals.js";
import { t, translated } from "../words/t.js";
import { h } from "./dom.js";

/** @import { Child } from "./dom.js" */
/** @typedef {"" | "good" | "warn" | "bad" | "info"} Tone */

/** @param {Child} text @param {Tone} [tone] */
export const badge = (text, tone = "") => h("span.badge", { class: tone }, text);

/** A user's text, which cannot turn the words around it right to left. @param {string} text */
export const name = (text) => h("bdi", { title: text }, text);

/** A labelled control. @param {string} label @param {Child} control @param {Child} [hint] */
export const field = (label, control, hint) =>
  h(
    ".field",
    null,
    h("label", null, h("span", null, label), control),
    hint && h("small", null, hint),
  );

/** A figure, for a `dl.stats`. @param {string} label @param {Child} value @param {Child} [note] */
export const stat = (label, value, note) =>
  h(".stat", null, h("dt", null, label), h("dd", null, value), note && h("dd.note", null, note));

/** Why a tournament is paused or was cancelled, as its director typed it or the server has it.
 * @param {v1.Progress} progress */
export const reasonOf = ({ reason, reasonPhrase: said }) =>
  (said &&
    (translated(`phrase.${said.code}`, valuesOf(said.values)) ?? translated("phrase.unknown"))) ??
  reason;

/** @param {v1.Progress | undefined} progress */
export function tournamentBadge(progress) {
  switch (progress?.state) {
    case "TOURNAMENT_STATE_REGISTERING":
      return badge(t("state.registering"), "info");
    case "TOURNAMENT_STATE_RUNNING":
      if (progress.clock?.onBreak || progress.synchronisedBreakEndTime)
        return badge(t("state.onBreak"), "info");
      return progress.handForHand
        ? badge(t("state.handForHand"), "warn")
        : badge(t("state.running"), "good");
    case "TOURNAMENT_STATE_PAUSED":
      return badge(t(progress.adjournment ? "stoppage.adjourned" : "state.paused"), "warn");
    case "TOURNAMENT_STATE_CANCELLED":
      return badge(t("state.cancelled"), "bad");
    default:
      return badge(t("state.finished"));
  }
}
