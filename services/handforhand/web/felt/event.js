// What a table's page says of its tournament, or of a standalone table's terms.

import { call } from "../api/calls.js";
import { until } from "../api/time.js";
import { href } from "../shell/links.js";
import { h } from "../ui/dom.js";
import { blinds, blindsAndAnte, chips, countdown, money } from "../ui/format.js";
import { name, stat } from "../ui/parts.js";
import { announcementList } from "./announcements.js";
import { isHeld, shownLeft } from "./clock.js";
import { newTab } from "./story.js";

/** @import { Child } from "../ui/dom.js" */

/** @param {v1.Progress} [progress] */
export const hasEnded = (progress) =>
  progress?.state === "TOURNAMENT_STATE_FINISHED" ||
  progress?.state === "TOURNAMENT_STATE_CANCELLED";

/** Whether it was cancelled, and paid out by the stacks. @param {v1.Progress} progress */
export const wasSettled = ({ state, paidPlaces }) =>
  state === "TOURNAMENT_STATE_CANCELLED" && paidPlaces > 0;

/** Nothing for a standalone table. @param {v1.Table} table @param {AbortSignal} signal */
export async function tournamentOf({ tournamentId }, signal) {
  if (!tournamentId) return undefined;
  return (await call("TournamentService/GetTournament", { tournamentId }, { signal })).tournament;
}

/** @param {v1.Tournament | undefined} tournament @param {v1.Table | undefined} table */
export function termsOf(tournament, table) {
  const settings = tournament?.settings ?? table?.settings;
  const { name = "", currency = "", timing } = settings ?? {};
  return { name, currency, actionTime: timing?.actionTime };
}

/** Those of a finished hand's table, which its record leaves out.
 * @param {v1.Table} dealt @param {AbortSignal} signal */
export async function readTerms(dealt, signal) {
  if (dealt.tournamentId) return termsOf(await tournamentOf(dealt, signal), dealt);
  const { table } = await call("TableService/GetTable", { tableId: dealt.id }, { signal });
  return termsOf(undefined, table);
}

/** "Table 3 · 100 / 200, ante 200". @param {v1.Table} [table] */
export const tableLine = (table) =>
  [
    table?.number && `Table ${table.number}`,
    blindsAndAnte(table?.hand?.blinds ?? table?.settings?.blinds),
  ]
    .filter(Boolean)
    .join(" · ");

/** @param {v1.Tournament} [tournament] */
export function figures(tournament) {
  const { clock, playersLeft = 0 } = tournament?.progress ?? {};
  if (!clock || hasEnded(tournament?.progress)) return undefined;
  const step = clock.onBreak ? "Break" : `Level ${clock.level}`;
  return [
    stat(isHeld(clock) ? "Clock held" : step, countdown(shownLeft(clock))),
    stat("Players", chips(playersLeft)),
  ];
}

/**
 * @param {v1.Tournament | undefined} tournament
 * @param {v1.Table | undefined} table
 * @param {Child} [own] the viewer's figures
 */
export function details(tournament, table, own) {
  const { currency } = termsOf(tournament, table);
  const [progress, terms] = [tournament?.progress, table?.settings];
  const next = hasEnded(progress) ? undefined : progress?.clock?.next;
  const id = tournament?.id ?? table?.id ?? "";
  return h(
    ".details",
    null,
    announcementList(tournament),
    h(
      "dl.stats",
      null,
      own,
      progress && [
        stat("Prize pool", money(progress.prizePool, currency)),
        stat("Places paid", chips(progress.paidPlaces)),
        stat("Entries", chips(progress.entries)),
        next && stat("Average stack", chips(progress.averageStack)),
        next && stat("Next", next.isBreak ? "Break" : blinds(next.blinds)),
      ],
      terms && [
        stat("Least buy-in", money(terms.minBuyIn, currency)),
        stat("Most buy-in", money(terms.maxBuyIn, currency)),
      ],
    ),
    h(
      "nav.row",
      { "aria-label": "This event" },
      tournament && newTab(href("tournament", id), "Standings"),
      tournament && newTab(href("clock", id), "Clock"),
      newTab(href("hands", id), "All hands"),
    ),
  );
}

/**
 * Why a table is not playing, if there is more to it than the pause between hands.
 * @param {v1.Tournament | undefined} tournament
 * @param {v1.Table | undefined} table
 * @returns {Child}
 */
export function halt(tournament, table) {
  /** @param {string} title @param {Child} [more] */
  const say = (title, more) => [h("b", null, title), more && h("span", null, more)];
  const { state, reason, resumeTime, clock } = tournament?.progress ?? {};
  if (table?.state === "TABLE_STATE_STOPPED")
    return say("Play has stopped", "A director is needed");
  if (state === "TOURNAMENT_STATE_PAUSED") {
    const resumes = resumeTime && `Resumes in ${countdown(until(resumeTime))}`;
    return say("Paused", resumes || (reason && name(reason)));
  }
  if (table?.state === "TABLE_STATE_PAUSED") return say("Paused");
  if (table?.hand && !table.hand.ended) return undefined;
  if (tournament?.deal?.state === "DEAL_STATE_OFFERED") return say("A deal is on offer");
  if (clock?.onBreak) return say("On a break", `Play resumes in ${countdown(shownLeft(clock))}`);
  const ready = table?.seats.filter((seat) => !seat.away && Number(seat.stack)) ?? [];
  return table?.settings && ready.length < 2 && say("Waiting for players");
}
