// Which events a player has a part in, and what each wants of them. These are plain reads: a stream
// would take the seat from another device, and hold one of the browser's six connections.

import { call } from "../api/calls.js";
import { ApiError } from "../api/errors.js";
import { borrowedSeats, identity, token, tokenFor } from "../api/session.js";
import { until } from "../api/time.js";

/** A tournament that starts later than this is not yet part of the evening. */
const SOON_MS = 60 * 60 * 1000;
const MOST_EVENTS = 8;
const MOST_IN_A_DEAL = 10;

/** @typedef {{id: string, name: string, playerId: string, isTable: boolean, playersLeft: number}} OwnEvent */
/**
 * @typedef {object} Stake
 * @property {"turn" | "rebuy" | "deal" | "broke" | "away" | "seated" | "playing" | "registered"
 *   | "inLine"} state
 * @property {string} [deadline] of what is wanted
 */

/**
 * For each token that this device holds.
 * @param {AbortSignal} signal
 * @param {v1.Tournament} [open] on the page. A token for it alone has no other event to list
 * @returns {Promise<OwnEvent[]>}
 */
export async function ownEvents(signal, open) {
  const bearers = new Set([token(), ...["", ...borrowedSeats()].map(tokenFor)].filter(Boolean));
  const lists = await Promise.all(
    [...bearers].map((bearer) => listedFor({ bearer, signal }, open)),
  );
  return [...new Map(lists.flat().map((event) => [event.id, event])).values()].slice(
    0,
    MOST_EVENTS,
  );
}

/** @param {import("../api/calls.js").Options} options @param {v1.Tournament} [open] */
async function listedFor(options, open) {
  const who =
    options.bearer === token()
      ? identity()
      : await call("AuthService/GetCaller", {}, options).catch(unlessRefused);
  if (!who || (who.eventId === open?.id && !open?.stage)) return [];
  const filter = { enteredBy: who.subject, openOnly: true };
  const [entered, sat] = await Promise.all([
    call("TournamentService/ListTournaments", filter, options).catch(unlessRefused),
    call("TableService/ListTables", filter, options).catch(unlessRefused),
  ]);
  const near = (entered?.tournaments ?? []).filter(
    ({ settings, progress }) => progress?.clock || until(settings?.startTime) < SOON_MS,
  );
  return [...near, ...(sat?.tables ?? [])].map((event) => ({
    id: event.id,
    name: event.settings?.name ?? "",
    playerId: who.subject,
    isTable: "seats" in event,
    playersLeft: "seats" in event ? 0 : (event.progress?.playersLeft ?? 0),
  }));
}

/** One event that is gone, or one token that is, must not hide the rest. @param {unknown} error */
function unlessRefused(error) {
  if (!(error instanceof ApiError) || error.isTransient) throw error;
  return undefined;
}

/**
 * @param {OwnEvent} event
 * @param {AbortSignal} signal
 * @returns {Promise<Stake | undefined>} nothing once the player has no part in it
 */
export function stakeIn(event, signal) {
  const options = { bearer: tokenFor(event.id), signal };
  return (event.isTable ? atTable : inTournament)(event, options).catch(unlessRefused);
}

/** @typedef {(event: OwnEvent, options: import("../api/calls.js").Options)
 *   => Promise<Stake | undefined>} Reading */

/** @type {Reading} */
async function atTable({ id, playerId }, options) {
  const { table } = await call("TableService/GetTable", { tableId: id }, options);
  const seat = table?.seats.find((each) => each.playerId === playerId);
  if (!seat) {
    return table?.alternates.some((each) => each.playerId === playerId)
      ? { state: "inLine" }
      : undefined;
  }
  const deadline = seat.absenceDeadline;
  if (deadline) return { state: Number(seat.stack) ? "away" : "broke", deadline };
  return turnAt(table, playerId) ?? { state: "playing" };
}

/** @type {Reading} */
async function inTournament({ id: tournamentId, playerId, playersLeft }, options) {
  const entry = await call("TournamentService/GetEntry", { tournamentId }, options).then(
    (reply) => reply.entry,
    (error) => {
      if (error?.reason !== "NOT_REGISTERED") throw error;
    },
  );
  if (!entry) return { state: "inLine" };
  if (entry.state === "ENTRY_STATE_REGISTERED") return { state: "registered" };
  if (entry.rebuyDeadline) return { state: "rebuy", deadline: entry.rebuyDeadline };
  if (entry.state !== "ENTRY_STATE_PLAYING" && entry.state !== "ENTRY_STATE_BUSTED")
    return undefined;
  const { tableId } = entry;
  const seen = tableId
    ? await call("TableService/GetTable", { tableId }, options).catch(unlessRefused)
    : undefined;
  if (!seen?.table?.hand?.turn && playersLeft <= MOST_IN_A_DEAL) {
    const { tournament } = await call("TournamentService/GetTournament", { tournamentId }, options);
    const { state, shares = [], expireTime: deadline } = tournament?.deal ?? {};
    const isAsked = shares.some((share) => share.playerId === playerId && !share.accepted);
    if (state === "DEAL_STATE_OFFERED" && isAsked) return { state: "deal", deadline };
  }
  return turnAt(seen?.table, playerId) ?? { state: entry.away ? "away" : "playing" };
}

/** @param {v1.Table | undefined} table @param {string} playerId @returns {Stake | undefined} */
function turnAt(table, playerId) {
  const turn = table?.state === "TABLE_STATE_PLAYING" ? table.hand?.turn : undefined;
  const acting = table?.seats.find(({ seat }) => seat === turn?.seat);
  return acting?.playerId === playerId ? { state: "turn", deadline: turn?.deadline } : undefined;
}
