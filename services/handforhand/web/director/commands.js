// The commands that steer a whole tournament.

import { call } from "../api/calls.js";
import { levelTable } from "../staff/levels.js";
import { pagesOf } from "../staff/paging.js";
import { isPaused, isRegistering, isUnderWay, known } from "../staff/words.js";
import { h } from "../ui/dom.js";
import { plural } from "../ui/format.js";
import { name } from "../ui/parts.js";
import { effectView } from "./effect.js";
import { Form } from "./form.js";
import { COUNT, choice, length, TEXT } from "./kinds.js";
import { giveOrder } from "./order.js";
import { Structure } from "./structure.js";
import { term } from "./terms.js";

/** @import { Subject } from "../tournament/subject.js" */
/** @import { Child } from "../ui/dom.js" */
/** @typedef {Extract<keyof v1.Commands, `DirectorService/${string}`>} Method */

/**
 * @param {Subject} subject
 * @param {Method} method
 * @param {{title: string, about: Child, confirm: string, done: string, danger?: boolean,
 *   wide?: boolean, form?: {view: (redraw: () => void) => Child, read: () => object},
 *   more?: (effect: v1.Effect | undefined, request: any) => Child}} words
 * @param {object} [fixed] the part of the request that is not asked for
 */
export function direct({ id, readings }, method, { form, more, ...words }, fixed) {
  return giveOrder(readings, method, {
    ...words,
    inputs: form && ((redraw) => form.view(redraw)),
    request: () => ({ tournamentId: id, ...fixed, ...form?.read() }),
    async show({ effect }, request) {
      const { tournament } = await call("TournamentService/GetTournament", { tournamentId: id });
      return [more?.(effect, request), effectView(effect, known(tournament))];
    },
  });
}

/** @param {string} tournamentId */
export async function tablesOf(tournamentId) {
  const pages = await pagesOf("TableService/ListTableSummaries", { tournamentId, pageSize: 500 });
  return pages.flatMap((page) => page.tables);
}

/** Those that apply now: a label, what it does, and its look. @param {Subject} subject */
export function commandsFor(subject) {
  const { tournament } = subject;
  const isLive = isUnderWay(tournament);
  /** @type {[unknown, string, (subject: Subject) => Promise<void>, string?][]} */
  const all = [
    [isRegistering(tournament), "Start", start, "primary"],
    [isPaused(tournament), "Resume", resume, "primary"],
    [isLive && !isPaused(tournament), "Pause", pause, "primary"],
    [isLive, "Set clock", setClock],
    [true, "Edit levels", editLevels],
    [true, "Announce", announce],
    [tournament.progress.registrationOpen, "Close registration", closeRegistration],
    [isLive, "Void a hand", chooseHand],
    [true, "Cancel tournament", cancel, "grave"],
  ];
  return all
    .filter(([applies]) => applies)
    .map(([, label, give, look]) => ({ label, look, give: () => give(subject) }));
}

/** @param {Subject} subject */
const start = (subject) =>
  direct(subject, "DirectorService/StartTournament", {
    title: "Start the tournament",
    about: "Seats are drawn and the clock starts. The real draw will differ from this one.",
    confirm: "Start now",
    done: "Cards are in the air.",
  });

/** @param {Subject} subject */
const pause = (subject) =>
  direct(subject, "DirectorService/PauseTournament", {
    title: "Pause play",
    about: "The clock and every hand stop where they stand. Players are shown the reason.",
    confirm: "Pause now",
    done: "Play is paused.",
  });

/** @param {Subject} subject */
const resume = (subject) =>
  direct(subject, "DirectorService/ResumeTournament", {
    title: "Resume play",
    about: "Whoever was to act has their full time again.",
    confirm: "Resume now",
    done: "Play has resumed.",
  });

/** @param {Subject} subject */
const setClock = (subject) =>
  direct(subject, "DirectorService/SetClock", {
    title: "Set the clock",
    about:
      "Hands under way keep their blinds. Registration and rebuys that have closed stay closed.",
    confirm: "Set the clock",
    done: "The clock is set.",
    form: new Form([
      term("level", "Go to level", COUNT, { blank: "Stay" }),
      term("timeLeft", "Time left", length("m"), {
        blank: "All of it",
        hint: "Such as 5 min or 4:30.",
      }),
    ]),
  });

/** @param {Subject} subject */
async function editLevels(subject) {
  const { presets } = await call("PlanningService/ListPresets", {});
  const { settings, progress } = subject.tournament;
  const from = (progress.clock?.step ?? -1) + 1;
  const structure = new Structure(presets, settings.steps.slice(from), progress.clock?.level);
  function read() {
    // They are put after whichever step is under way, so a late edit would repeat a level.
    if ((subject.tournament.progress.clock?.step ?? -1) + 1 !== from) {
      throw new Error("the clock has moved on since you began. Cancel, and edit the levels again");
    }
    return { steps: structure.read() };
  }
  return direct(subject, "DirectorService/ReplaceSteps", {
    title: "Edit the coming levels",
    about: from
      ? "These replace all that follows the level or break under way."
      : "These replace all the levels.",
    confirm: "Replace the levels",
    done: "The levels are changed.",
    wide: true,
    form: { view: (redraw) => structure.view(redraw, true), read },
    more: (effect) =>
      levelTable(effect?.tournament?.settings?.steps ?? [], from ? from - 1 : undefined),
  });
}

/** @param {Subject} subject */
const announce = (subject) =>
  direct(subject, "DirectorService/Announce", {
    title: "Make an announcement",
    about: "Every player and watcher is shown this.",
    confirm: "Announce",
    done: "Announced.",
    form: new Form([term("text", "Message", TEXT, { required: true, wide: true })]),
    more: (_, { text }) => h("p.notice.info", null, name(text)),
  });

/** @param {Subject} subject */
const closeRegistration = (subject) =>
  direct(subject, "DirectorService/CloseRegistration", {
    title: "Close registration",
    about: "Nobody else may enter or re-enter. It cannot be opened again.",
    confirm: "Close it now",
    done: "Registration is closed.",
    danger: true,
  });

/** @param {Subject} subject */
const cancel = (subject) =>
  direct(subject, "DirectorService/CancelTournament", {
    title: "Call off the tournament",
    about:
      "It ends now, and hands under way are void. This cannot be undone. Players are shown the reason.",
    confirm: "Call it off",
    done: "The tournament is cancelled.",
    danger: true,
    form: new Form([
      term(
        "cancellation",
        "The money",
        choice(
          ["CANCELLATION_REFUND", "Refund everyone"],
          ["CANCELLATION_SETTLE", "Settle among those left"],
        ),
        {
          wide: true,
          hint: "A refund also takes back prizes and bounties. Before the start, both are a refund.",
        },
      ),
    ]),
  });

/** @param {Subject} subject */
async function chooseHand({ id, readings }) {
  const tables = await tablesOf(id);
  const options = tables.map(
    ({ id, number, seats }) =>
      /** @type {[string, string]} */ ([id, `Table ${number}, ${plural(seats.length, "player")}`]),
  );
  const form = new Form([term("tableId", "Table", choice(...options), { wide: true })]);
  async function find() {
    const table = (await tablesOf(id)).find((each) => each.id === form.text("tableId"));
    if (!table?.handId) throw new Error("no hand is under way at that table");
    return { handId: table.handId, tableNumber: table.number };
  }
  return voidHand(readings, find, (redraw) => form.view(redraw));
}

/**
 * It names the hand that was previewed, so a late confirmation never voids the next.
 * @param {Subject["readings"]} readings
 * @param {() => Promise<{handId: string, tableNumber: number}>} find
 * @param {(redraw: () => void) => Child} [inputs]
 */
export function voidHand(readings, find, inputs) {
  let where = "";
  return giveOrder(readings, "DirectorService/VoidHand", {
    title: "Void a hand",
    about: "Its stacks and button are restored, and it is dealt again.",
    confirm: "Void the hand",
    done: "The hand is void.",
    mends: "JOURNAL_DAMAGED",
    danger: true,
    inputs,
    async request() {
      const { handId, tableNumber } = await find();
      where = tableNumber ? ` at table ${tableNumber}` : "";
      return { handId };
    },
    show: ({ effect }) => [
      h("p", null, `The hand under way${where} is thrown away.`),
      effectView(effect),
    ],
  });
}
