// The clock, and the figures beside it.

import { millis, until } from "../api/time.js";
import { isHeld, shownLeft } from "../felt/clock.js";
import { dotted, masthead } from "../staff/layout.js";
import { ticking } from "../staff/redrawing.js";
import {
  formatOf,
  inBigBlinds,
  isOver,
  isPaused,
  isRegistering,
  priceOf,
  roomFor,
  stateBadge,
  stepOf,
} from "../staff/words.js";
import { endingOf } from "../stages/views.js";
import { isFed } from "../stages/whole.js";
import { h } from "../ui/dom.js";
import {
  blinds,
  blindsAndAnte,
  chips,
  compact,
  countdown,
  dateAndTime,
  money,
  span,
  timeOfDay,
} from "../ui/format.js";
import { name, reasonOf, stat } from "../ui/parts.js";
import { stoppageOf } from "../ui/stoppage.js";
import { rich, t } from "../words/t.js";

/** @import { Known } from "../staff/words.js" */
/** @import { Child } from "../ui/dom.js" */

/** @param {Known} tournament @param {Child[]} actions */
export function heading({ settings, progress, startTime }, ...actions) {
  const about = dotted(
    formatOf(settings),
    priceOf(settings),
    settings.invitationOnly && t("state.byInvitation"),
    t("board.handed", { size: settings.tableSize }),
    startTime && t("board.started", { time: dateAndTime(startTime) }),
  );
  return masthead([name(settings.name), " ", stateBadge(progress)], about, actions);
}

/** @param {import("./subject.js").Subject} subject */
export function scoreboard(subject) {
  const clock = ticking("clock-face", subject.readings.signal, () => face(subject.tournament));
  return () => [
    pauseNotice(subject.tournament),
    subject.tournament.amendments > 0 && h("p.notice.info", null, t("amended.notice")),
    h(
      "section.scoreboard",
      { "aria-label": t("board.label") },
      clock(),
      h("dl.figures", null, figures(subject.tournament)),
    ),
  ];
}

/** @param {Known} tournament */
function pauseNotice(tournament) {
  const { reason, resumeTime } = tournament.progress;
  const stoppage = stoppageOf(tournament.progress);
  if (stoppage) {
    const why = reason && name(reasonOf(tournament.progress));
    const drawn = tournament.progress.adjournment?.drawn && t("stoppage.drawn");
    const title = h("strong", null, stoppage.title);
    return h("p.notice.warn", null, dotted(title, why, stoppage.when, drawn));
  }
  if (!reason && !resumeTime) return undefined;
  return h(
    "p.notice",
    { class: isPaused(tournament) ? "warn" : "bad" },
    h("strong", null, t(isPaused(tournament) ? "board.paused" : "board.cancelled"), " "),
    dotted(
      reason && name(reasonOf(tournament.progress)),
      resumeTime && t("board.resumesBy", { time: timeOfDay(resumeTime) }),
    ),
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
    h("span", null, ante ? t("event.ante", { ante: compact(ante) }) : t("board.noAnte")),
  );
  return dial(
    dotted(
      clock.onBreak ? t("event.break") : t("event.level", { level: clock.level }),
      !clock.endTime && t("board.clockStopped"),
      isHeld(clock) && t("event.clockHeld"),
    ),
    countdown(left),
    !clock.onBreak && forced,
    h(".meter", { style: { "--share": whole ? Math.max(0, 1 - left / whole) : 0 } }),
    h("p.number", null, rich("board.next", { step: h("b", null, stepOf(clock.next)) })),
  );
}

/** @param {Known} tournament */
function beforeTheStart(tournament) {
  const { settings, progress } = tournament;
  const forced = h("b", null, blindsAndAnte(settings.steps[0]?.blinds));
  const first = isFed(tournament)
    ? h("p", null, t("stages.startsAfter"))
    : h("p", null, rich("board.firstLevel", { blinds: forced }));
  if (progress.startMissed)
    return dial(t("event.waitingForDirector"), t("event.delayed"), false, first);
  if (settings.startTime) {
    const caption = t("board.starts", { time: dateAndTime(settings.startTime) });
    return dial(caption, countdown(until(settings.startTime)), false, first);
  }
  if (isFed(tournament)) return dial(tournament.stage?.name, t("stages.toCome"), false, first);
  return settings.startWhenFull
    ? dial(
        t("event.startsWhenFull"),
        t("event.of", { part: progress.entries, whole: roomFor(settings) }),
        false,
        first,
      )
    : dial(t("board.onCommand"), countdown(millis(settings.steps[0]?.duration)), false, first);
}

/** @param {Known} tournament */
function ending({ progress, startTime, endTime = "" }) {
  const isFinished = progress.state === "TOURNAMENT_STATE_FINISHED";
  const when = h("p", null, t("board.ended", { time: dateAndTime(endTime) }));
  if (!startTime)
    return dial(
      t(isFinished ? "state.finished" : "state.cancelled"),
      t("board.noPlay"),
      false,
      when,
    );
  const caption = t(isFinished ? "board.finishedAfter" : "board.cancelledAfter");
  return dial(caption, span(Date.parse(endTime) - Date.parse(startTime)), false, when);
}

/** @param {Known} tournament */
function figures(tournament) {
  const { settings, progress, stage, whole } = tournament;
  const { entries, playersLeft, paidPlaces, averageStack } = progress;
  const bounties = Number(progress.bountyPool);
  const pool = stat(
    t("event.prizePool"),
    money(progress.prizePool, settings.currency),
    bounties > 0
      ? t("event.inBounties", { amount: money(bounties, settings.currency) })
      : !progress.prizesFinal && !isOver(tournament) && t("board.soFar"),
  );
  if (stage && isRegistering(tournament) && isFed(tournament)) {
    const inAll = stat(t("event.entries"), chips(whole?.entries ?? entries));
    return [stat(t("stages.qualified"), chips(stage.survivors)), inAll, pool];
  }
  const goingOn =
    stage?.nextTournamentId &&
    stat(
      t("stages.qualified"),
      isOver(tournament) ? chips(stage.survivors) : "–",
      endingOf(settings.stages[stage.number - 1]),
    );
  if (isRegistering(tournament) || isOver(tournament)) {
    const isShort = isRegistering(tournament) && entries < settings.minEntries;
    return [
      stat(
        t("event.entries"),
        chips(entries),
        isShort && t("board.needed", { count: settings.minEntries }),
      ),
      pool,
      goingOn || stat(t("board.placesPaid"), chips(paidPlaces)),
      stat(t("event.startingStack"), chips(settings.startingStack)),
      isOver(tournament)
        ? stat(t("event.handsPlayed"), chips(progress.hands))
        : stat(t("board.registration"), ...registration(tournament)),
    ];
  }
  const toGo = playersLeft - paidPlaces;
  const [leader] = progress.leaders;
  return [
    stat(t("event.playersLeft"), chips(playersLeft), t("board.ofEntries", { count: entries })),
    stat(t("event.averageStack"), compact(averageStack, 1e7), inBigBlinds(averageStack, progress)),
    pool,
    goingOn ||
      stat(
        t("board.placesPaid"),
        chips(paidPlaces),
        toGo > 1
          ? t("event.fromTheMoney", { count: toGo })
          : toGo === 1
            ? t("board.bubble")
            : t("event.inTheMoney"),
      ),
    progress.registrationOpen || progress.full || !leader
      ? stat(t("board.registration"), ...registration(tournament))
      : stat(t("event.chipLeader"), compact(leader.stack, 1e7), name(leader.displayName)),
    stat(
      t("event.tables"),
      chips(progress.tables),
      t("board.handsPlayed", { count: progress.hands }),
    ),
  ];
}

/** @param {Known} tournament @returns {[string, string]} */
function registration({ settings, progress }) {
  const { lateRegistrationLevels: late, maxEntries, maxPlayers } = settings;
  if (progress.alternates)
    return [t("state.full"), t("line.waiting", { count: progress.alternates })];
  if (progress.full) {
    const isSoldOut = maxEntries > 0 && (!maxPlayers || progress.entries >= maxEntries);
    const limit = isSoldOut
      ? t("board.fullAt", { count: maxEntries })
      : t("board.fullAtPlayers", { count: maxPlayers });
    return [t("state.full"), limit];
  }
  if (!progress.registrationOpen) return [t("board.closed"), ""];
  return [t("board.open"), late ? t("board.throughLevel", { level: late }) : t("board.untilStart")];
}
