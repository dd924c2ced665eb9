// What a player is told between the stages of an event.

import { placard } from "../felt/frame.js";
import { href } from "../shell/links.js";
import { stageStrip } from "../stages/views.js";
import { isFed, nextName } from "../stages/whole.js";
import { h } from "../ui/dom.js";
import { chips, dateAndTime, money } from "../ui/format.js";
import { name, stat } from "../ui/parts.js";
import { rich, t } from "../words/t.js";

/** @import { Game } from "./game.js" */

/** Nothing if it is as in any tournament.
 * @param {Game} game @param {v1.ListStagesResponse | undefined} whole */
export function stagePlacard({ tournament, scene, currency, now: { entry, progress } }, whole) {
  if (!tournament?.stage || progress?.state === "TOURNAMENT_STATE_CANCELLED") return undefined;
  const { stage, settings } = tournament;
  const isRound = stage.kind === "STAGE_KIND_ROUND";
  const strip = stageStrip(whole, "play", tournament.id);
  /** @param {string} title @param {string} stack @param {string} [startTime] */
  const through = (title, stack, startTime) => [
    rich("stages.youAreThrough", { stage: name(title) }),
    h(
      "dl.stats",
      null,
      stat(t("column.stack"), chips(stack)),
      Number(entry?.bounty) > 0 && stat(t("column.bounty"), money(entry?.bounty ?? 0, currency)),
    ),
    h(
      "p.muted",
      null,
      startTime ? t("entry.startsOn", { time: dateAndTime(startTime) }) : t("stages.startsAfter"),
    ),
    h("p.muted", null, t("stages.keepOpen")),
    strip,
  ];
  if (entry?.disqualified && entry.state === "ENTRY_STATE_REGISTERED") {
    return placard(t("entry.disqualified"), strip);
  }
  if (entry?.nextTournamentId) {
    const next = whole?.stages.find(({ tournamentId }) => tournamentId === entry.nextTournamentId);
    const stack = isRound ? (settings?.startingStack ?? "0") : entry.stack;
    const [title, ...body] = through(nextName(tournament), stack, next?.startTime);
    const onward = h("span", null, rich("stages.goTo", { stage: name(nextName(tournament)) }));
    const link = h("a.button.primary", { href: href("play", entry.nextTournamentId) }, onward);
    return placard(title, body, link);
  }
  if (entry?.state === "ENTRY_STATE_REGISTERED" && entry.fromTournamentId) {
    const [title, ...body] = through(stage.name, entry.stack, settings?.startTime);
    return placard(title, body);
  }
  const { seats = [], hand } = scene?.table ?? {};
  const isAlone = hand?.ended && seats.filter((seat) => Number(seat.stack)).length === 1;
  if (isRound && entry?.state === "ENTRY_STATE_PLAYING" && isAlone) {
    return placard(t("stages.tableWon"), h("p.muted", null, t("stages.othersPlayOn")));
  }
  const isOut = entry?.state === "ENTRY_STATE_OUT";
  if (isFed(tournament) && (isOut ? !entry.place : !entry && !progress?.clock)) {
    return placard(t(isOut ? "stages.out" : "stages.enterEarlier"), isOut && placePending(), strip);
  }
  return undefined;
}

export const placePending = () => h("p.muted", null, t("stages.placePending"));
