// The clock, and the figures beside it.

import { millis, until } from "../api/time.js";
import { isHeld, shownLeft } from "../felt/clock.js";
import { dotted, masthead } from "../staff/layout.js";
import { ticking } from "../staff/redrawing.js";
import {
  entriesOf,
  formatOf,
  inBigBlinds,
  isOver,
  isPaused,
  isRegistering,
  priceOf,
  stateBadge,
} from "../staff/words.js";
import { h } from "../ui/dom.js";
import {
  blinds,
  blindsAndAnte,
  chips,
  compact,
  countdown,
  dateAndTime,
  money,
  plural,
  span,
  timeOfDay,
} from "../ui/format.js";
import { name, stat } from "../ui/parts.js";

/** @import { Known } from "../staff/words.js" */
/** @import { Child } from "../ui/dom.js" */

/** @param {Known} tournament @param {Child[]} actions */
export function heading({ settings, progress, startTime }, ...actions) {
  const about = dotted(
    formatOf(settings),
    priceOf(settings),
    `${settings.tableSize}-handed`,
    startTime && `Started ${dateAndTime(startTime)}`,
  );
  return masthead([name(settings.name), " ", stateBadge(progress)], about, actions);
}

/** @param {import("./subject.js").Subject} subject */
export function scoreboard(subject) {
  const clock = ticking("clock-face", subject.readings.signal, () => face(subject.tournament));
  return () => [
    pauseNotice(subject.tournament),
    h(
      "section.scoreboard",
      { "aria-label": "Clock and figures" },
      clock(),
      h("dl.figures", null, figures(subject.tournament)),
    ),
  ];
}

/** @param {Known} tournament */
function pauseNotice(tournament) {
  const { reason, resumeTime } = tournament.progress;
  if (!reason && !resumeTime) return undefined;
  return h(
    "p.notice",
    { class: isPaused(tournament) ? "warn" : "bad" },
    h("strong", null, isPaused(tournament) ? "Paused: " : "Cancelled: "),
    name(reason),
    resumeTime && ` Play resumes by ${timeOfDay(resumeTime)}.`,
  );
}

/** @param {Child} caption @param {Child} large @param {Child} beside @param {Child[]} below */
const dial = (caption, large, beside, ...below) => [
  h("p.caption", null, caption),
  h(".reading", null, h("strong.number", { role: "timer" }, large), beside),
  below,
];

/** @param {Known} tournament */
function face(tournament) {
  const { settings, progress } = tournament;
  const { clock } = progress;
  if (isOver(tournament)) return ending(tournament);
  if (!clock) return beforeTheStart(tournament);
  const [left, whole] = [shownLeft(clock), millis(settings.steps[clock.step]?.duration)];
  const ante = Number(clock.blinds?.ante);
  const forced = h(
    "p.forced.number",
    null,
    h("b", null, blinds(clock.blinds)),
    h("span", null, ante ? `Ante ${compact(ante)}` : "No ante"),
  );
  const next = clock.next?.isBreak
    ? `Break, ${span(millis(clock.next.duration))}`
    : blindsAndAnte(clock.next?.blinds);
  return dial(
    dotted(
      clock.onBreak ? "Break" : `Level ${clock.level}`,
      !clock.endTime && "Clock stopped",
      isHeld(clock) && "Clock held",
    ),
    countdown(left),
    !clock.onBreak && forced,
    h(".meter", { style: { "--share": whole ? Math.max(0, 1 - left / whole) : 0 } }),
    h("p.number", null, "Next: ", h("b", null, next)),
  );
}

/** @param {Known} tournament */
function beforeTheStart({ settings, progress }) {
  const first = h("p", null, "Level 1: ", h("b", null, blindsAndAnte(settings.steps[0]?.blinds)));
  if (progress.startMissed) return dial("Waiting for the director", "Delayed", false, first);
  if (settings.startTime) {
    const caption = `Starts ${dateAndTime(settings.startTime)}`;
    return dial(caption, countdown(until(settings.startTime)), false, first);
  }
  return settings.startWhenFull
    ? dial("Starts when full", `${progress.entries} of ${settings.maxEntries}`, false, first)
    : dial("Starts on command", countdown(millis(settings.steps[0]?.duration)), false, first);
}

/** @param {Known} tournament */
function ending({ progress, startTime, endTime = "" }) {
  const caption = progress.state === "TOURNAMENT_STATE_FINISHED" ? "Finished" : "Cancelled";
  const when = h("p", null, `Ended ${dateAndTime(endTime)}`);
  if (!startTime) return dial(caption, "No play", false, when);
  return dial(`${caption} after`, span(Date.parse(endTime) - Date.parse(startTime)), false, when);
}

/** @param {Known} tournament */
function figures(tournament) {
  const { settings, progress } = tournament;
  const { entries, playersLeft, paidPlaces, averageStack } = progress;
  const bounties = Number(progress.bountyPool);
  const pool = stat(
    "Prize pool",
    money(progress.prizePool, settings.currency),
    bounties > 0
      ? `and ${money(bounties, settings.currency)} in bounties`
      : !progress.prizesFinal && !isOver(tournament) && "so far",
  );
  if (isRegistering(tournament) || isOver(tournament)) {
    const isShort = isRegistering(tournament) && entries < settings.minEntries;
    return [
      stat("Entries", chips(entries), isShort && `${settings.minEntries} needed to start`),
      pool,
      stat("Places paid", chips(paidPlaces)),
      stat("Starting stack", chips(settings.startingStack)),
      isOver(tournament)
        ? stat("Hands played", chips(progress.hands))
        : stat("Registration", ...registration(tournament)),
    ];
  }
  const toGo = playersLeft - paidPlaces;
  const [leader] = progress.leaders;
  return [
    stat("Players left", chips(playersLeft), `of ${entriesOf(entries)}`),
    stat("Average stack", compact(averageStack, 1e7), inBigBlinds(averageStack, progress)),
    pool,
    stat(
      "Places paid",
      chips(paidPlaces),
      toGo > 1 ? `${chips(toGo)} from the money` : toGo === 1 ? "On the bubble" : "In the money",
    ),
    progress.registrationOpen || progress.full || !leader
      ? stat("Registration", ...registration(tournament))
      : stat("Chip leader", compact(leader.stack, 1e7), name(leader.displayName)),
    stat("Tables", chips(progress.tables), `${plural(progress.hands, "hand")} played`),
  ];
}

/** @param {Known} tournament @returns {[string, string]} */
function registration({ settings: { lateRegistrationLevels: late, maxEntries }, progress }) {
  if (progress.full) return ["Full", `at ${entriesOf(maxEntries)}`];
  if (!progress.registrationOpen) return ["Closed", ""];
  return ["Open", late ? `through level ${late}` : "until the start"];
}
