// An event's ledger, and who pays whom once it has ended.

import { call } from "../api/calls.js";
import { recentTournaments } from "../api/lists.js";
import { identity } from "../api/session.js";
import { party } from "../settle/parties.js";
import { readSettlement } from "../settle/reading.js";
import { paymentsSection } from "../settle/whole.js";
import { go } from "../shell/links.js";
import { button, dataTable, dotted, nothing, section, twoLines } from "../staff/layout.js";
import { pagesOf } from "../staff/paging.js";
import { wholeOf } from "../stages/whole.js";
import { busyButton } from "../ui/busy.js";
import { h } from "../ui/dom.js";
import { dateAndTime, decimals, enumWords, money } from "../ui/format.js";
import { name } from "../ui/parts.js";
import { saveCsv } from "../ui/spreadsheet.js";
import { chooseEvents } from "./choosing.js";
import { playersOf } from "./registering.js";

/** @import { Reading, Readings } from "../staff/reading.js" */
/** @typedef {v1.LedgerLine & {name: string}} Named */

const FIRST_LINES = 20;
const MOST_LINES = 1000;

/**
 * @param {Readings} readings
 * @param {string} eventId a tournament or a standalone table
 * @returns {(event: {name: string, hasEnded: boolean}) => import("../ui/dom.js").Child}
 */
export function booksPanel(readings, eventId) {
  let pageSize = FIRST_LINES;
  const named = namer(eventId);
  const ledger = readings.add(5000, async (signal) => {
    const page = await call("LedgerService/ListLedgerLines", { eventId, pageSize }, { signal });
    return { ...page, lines: await named(page) };
  });
  /** @type {Reading<v1.SettleUpResponse> | undefined} */
  let settlement;

  function showMore() {
    pageSize = Math.min(MOST_LINES, pageSize * 5);
    ledger.refresh();
  }

  /** @param {{lines: Named[], nextPageToken: string}} page */
  const lines = ({ lines, nextPageToken }) => [
    lines.length ? ledgerTable(lines) : nothing("No money has moved."),
    nextPageToken &&
      (lines.length < MOST_LINES
        ? button("Show more lines", showMore)
        : h("small.muted", null, "These are the first. The CSV has them all.")),
  ];

  return ({ name, hasEnded }) => {
    if (hasEnded)
      settlement ??= readings.add(30_000, (signal) => readSettlement([eventId], signal));
    const withOthers =
      !identity()?.eventId &&
      busyButton("With other events…", () => settleSeveral(readings.signal, [eventId]), "small");
    return [
      settlement?.show((settled) => paymentsSection(settled, () => readings.refresh(), withOthers)),
      section(
        "Ledger",
        busyButton("Download the ledger", () => save(name, eventId, readings.signal), "small"),
        ledger.show(lines),
      ),
    ];
  };
}

/** Asks which events, and opens their page.
 * @param {AbortSignal} signal @param {string[]} [chosen] at first */
export async function settleSeveral(signal, chosen = []) {
  const [tournaments, { tables }] = await Promise.all([
    recentTournaments({}, signal),
    call("TableService/ListTables", {}, { signal }),
  ]);
  const ended = [
    ...tournaments.flatMap(({ id, settings, endTime, stage }) =>
      endTime && !stage?.nextTournamentId
        ? [{ id, name: settings?.name ?? "", note: dateAndTime(endTime) }]
        : [],
    ),
    ...tables.flatMap(({ id, settings, state }) =>
      state === "TABLE_STATE_CLOSED" ? [{ id, name: settings?.name ?? "", note: "Table" }] : [],
    ),
  ];
  const older = chosen.filter((id) => !ended.some((each) => each.id === id));
  await chooseEvents({
    title: "Settle up for several events",
    about: "What each player won and lost in these is added up, so there are fewer payments.",
    choices: [...older.map((id) => ({ id, name: "This event", note: "" })), ...ended],
    chosen,
    confirm: "Show who pays whom",
    async submit(eventIds) {
      if (!eventIds.length) throw new Error("choose at least one event that has ended");
      await call("LedgerService/SettleUp", { eventIds, pageSize: 1 }, { signal });
      go("settle", ...eventIds);
    },
  });
}

/** @param {v1.LedgerLine} line */
const kindOf = ({ kind }) => enumWords(kind, "LEDGER_KIND").replace(/ (in|on|out)$/, "-$1");

/** Gives lines their players' names. One who has no profile, as from a roster, has their entry's.
 * @param {string} eventId @returns {(page: v1.ListLedgerLinesResponse) => Promise<Named[]>} */
function namer(eventId) {
  const entered = new Map([["", ""]]);
  return async ({ lines, displayNames }) => {
    const present = new Map(Object.entries(displayNames));
    const unknown = lines.filter(
      ({ playerId }) => !present.has(playerId) && !entered.has(playerId),
    );
    const roster = unknown.length && eventId.startsWith("t") ? await playersOf(eventId) : [];
    for (const { playerId } of unknown) entered.set(playerId, playerId);
    for (const { playerId, displayName } of roster) entered.set(playerId, displayName);
    return lines.map((line) => ({
      ...line,
      name: present.get(line.playerId) ?? entered.get(line.playerId) ?? "",
    }));
  };
}

/** @param {Named[]} lines */
function ledgerTable(lines) {
  /** @param {Named} line */
  const who = (line) =>
    twoLines(
      party(line.playerId, line.name),
      dotted(
        kindOf(line) + (line.reversal ? ", reversed" : ""),
        line.reference && name(line.reference),
      ),
    );
  return dataTable(
    "Ledger lines",
    [
      { title: "Player", cell: who, look: "main" },
      { title: "Time", cell: (line) => dateAndTime(line.time ?? 0), look: "whole minor" },
      { title: "Amount", cell: (line) => money(line.amount, line.currency), look: "number" },
    ],
    lines,
    ({ id }) => ({ key: id }),
  );
}

/** The ids of all the stages of a whole event, or else its own.
 * @param {string} eventId @param {AbortSignal} signal */
async function stagesOf(eventId, signal) {
  if (!eventId.startsWith("t")) return [eventId];
  const request = { tournamentId: eventId };
  const { tournament } = await call("TournamentService/GetTournament", request, { signal });
  const whole = tournament?.stage?.wholeEventId === eventId && (await wholeOf(tournament, signal));
  return whole ? whole.stages.map((stage) => stage.tournamentId) : [eventId];
}

/** As `export --ledger` has it, and then the names.
 * @param {string} title @param {string} eventId @param {AbortSignal} signal */
async function save(title, eventId, signal) {
  /** @param {Named} line */
  const row = (line) => [
    ...[line.id, line.time, line.playerId, Number(line.entryId) || undefined],
    ...[kindOf(line).toLowerCase(), Number(line.reversal), line.reference],
    ...[Number(line.amount) / 10 ** decimals(line.currency), line.currency, line.name],
  ];
  const headings = "id time_utc player_id entry_id kind reversal reference amount currency";
  const rows = [];
  for (const id of await stagesOf(eventId, signal)) {
    const request = { eventId: id, pageSize: MOST_LINES };
    const named = namer(id);
    for (const page of await pagesOf("LedgerService/ListLedgerLines", request, { signal }))
      rows.push(...(await named(page)).map(row));
  }
  saveCsv(`${title} ledger`, [[...headings.split(" "), "display_name"], ...rows]);
}
