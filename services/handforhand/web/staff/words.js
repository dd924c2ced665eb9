// How the staff's pages put an event's terms and state.

import { isHeld } from "../felt/clock.js";
import { isCutOff, isTurnHeld } from "../felt/outage.js";
import { blinds, chips, enumWords, money, plural } from "../ui/format.js";
import { badge, tournamentBadge } from "../ui/parts.js";

/** @typedef {v1.Tournament & {settings: v1.TournamentSettings, progress: v1.Progress}} Known */

/** A tournament from the server has both of these. @param {v1.Tournament | undefined} tournament */
export const known = (tournament) => /** @type {Known} */ (tournament);

/** @param {Known} tournament */
export const isRegistering = ({ progress }) => progress.state === "TOURNAMENT_STATE_REGISTERING";
/** @param {Known} tournament */
export const isPaused = ({ progress }) => progress.state === "TOURNAMENT_STATE_PAUSED";
/** @param {Known} tournament */
export const isUnderWay = (tournament) =>
  tournament.progress.state === "TOURNAMENT_STATE_RUNNING" || isPaused(tournament);
/** @param {Known} tournament */
export const isOver = (tournament) => !isRegistering(tournament) && !isUnderWay(tournament);

/** @type {Record<string, string>} */
export const BOUNTIES = {
  BOUNTY_KIND_KNOCKOUT: "Knockout",
  BOUNTY_KIND_PROGRESSIVE: "Progressive knockout",
  BOUNTY_KIND_MYSTERY: "Mystery bounty",
};

/** "Knockout, re-entry". @param {v1.TournamentSettings} settings */
export function formatOf(settings) {
  const traits = [
    settings.startWhenFull && "sit-and-go",
    settings.satellite && "satellite",
    settings.bounty && BOUNTIES[settings.bounty.kind]?.toLowerCase(),
    settings.maxReEntries && "re-entry",
    settings.rebuy && "rebuys",
    settings.addOn && "add-on",
  ];
  const words = traits.filter(Boolean).join(", ") || "freezeout";
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** "$20 + $5 + $2": the buy-in, the bounty and the fee. @param {v1.TournamentSettings} settings */
export function priceOf({ buyIn, bounty, fee, currency }) {
  const parts = [buyIn, bounty?.amount ?? 0, fee].filter(Number);
  return parts.map((part) => money(part, currency)).join(" + ") || "Free";
}

/** "42 BB". @param {string} stack @param {v1.Progress} progress */
export function inBigBlinds(stack, { clock }) {
  const bigBlind = Number(clock?.blinds?.bigBlind);
  return bigBlind ? `${chips(Math.floor(Number(stack) / bigBlind))} BB` : "";
}

/** @param {v1.TableSettings} settings */
export const stakesOf = ({ blinds: forced, currency }) =>
  forced ? `${money(forced.smallBlind ?? 0, currency)} / ${money(forced.bigBlind, currency)}` : "";

/** "Level 3, 100 / 200". @param {v1.Clock | undefined} clock */
export function levelOf(clock) {
  if (!clock) return "";
  return clock.onBreak
    ? `Break after level ${clock.level}`
    : `Level ${clock.level}, ${blinds(clock.blinds)}`;
}

/** @param {number} count */
export const entriesOf = (count) => plural(count, "entry", "entries");

/** @type {Record<string, import("../ui/parts.js").Tone>} */
export const TABLE_TONES = {
  TABLE_STATE_PLAYING: "good",
  TABLE_STATE_WAITING: "info",
  TABLE_STATE_PAUSED: "warn",
  TABLE_STATE_STOPPED: "bad",
};

const heldUp = () => badge(isCutOff() ? "Not known" : "Held up", "warn");

/** @param {v1.TableState} state */
export const tableBadge = (state) =>
  state === "TABLE_STATE_PLAYING" && isTurnHeld()
    ? heldUp()
    : badge(enumWords(state, "TABLE_STATE"), TABLE_TONES[state]);

/** @param {v1.Progress} progress */
export function stateBadge(progress) {
  if (progress.state === "TOURNAMENT_STATE_RUNNING" && isHeld(progress.clock)) return heldUp();
  const isFull = progress.state === "TOURNAMENT_STATE_REGISTERING" && progress.full;
  return isFull ? badge("Full", "warn") : tournamentBadge(progress);
}
