// Refusals as a page words them. The server's own messages are for programmers: they name the
// API's fields, and count in minor units and milliseconds.

import { chips, money, span } from "../ui/format.js";

/** @import { ApiError } from "./errors.js" */
/** @typedef {Record<string, string>} Facts a refusal's metadata */
/**
 * What only the page knows.
 * @typedef {object} Wording
 * @property {string} [currency] the event's
 * @property {Record<string, string>} [labels] by the API's name, such as "timing.action_time".
 *   A field that has none is called by that name, in plain words
 */

// A standalone table's blinds and buy-ins are money. A level's blinds are chips.
const IN_MONEY = /(buy_in|fee|guarantee|price|amounts?|seat_value|left_to_play_for)$|^blinds\./;
const IN_MILLISECONDS = /(_time|_limit|duration|time_bank|time_left|hand_pause)$/;
const FIGURE = /(-?\d+(?:,\d{3})*)(?: ms| basis points)?/g;
/** What is quoted is a user's text, and is matched only to be passed over. */
const QUOTE_OR_FIELD = /(['"]).*\1|\b[a-z]+(?:_[a-z]+)+\b/g;

/** @type {Record<string, (facts: Facts, error: ApiError) => string>} */
const SENTENCES = {
  INVALID_FIELD: invalidField,
  CANNOT_CHECK: ({ to_call }) => `you cannot check: there is ${chips(to_call)} to call`,
  RAISE_TOO_SMALL: ({ least }) => `the least that you can raise to is ${chips(least)}`,
  RAISE_TOO_LARGE: ({ most }) => `the most that you can raise to is ${chips(most)}, all-in`,
  STALE_TURN: () => "that turn has passed",
  PAUSED: () => "play is paused. Your turn comes again when it resumes",
  STACK_OUT_OF_LIMITS({ least, most, left_with }) {
    const range = least === most ? chips(least) : `between ${chips(least)} and ${chips(most)}`;
    const why = left_with ? `, since you left with ${chips(left_with)}` : "";
    return `the stack must come to ${range} chips${why}`;
  },
  TOO_MUCH_IN_PLAY: () => "the tournament cannot hold that many chips or that much money",
  NO_HAND_UNDER_WAY: () => "that hand has ended, and only a hand in play can be voided",
  REQUEST_ID_REUSED: () => "this was sent before. Reload the page to see what came of it",
  PREVIEW_OUTDATED: (_, { message }) => message.split(":")[0],
  TOKEN_MISSING: () => "sign in to do this",
  WRONG_ROLE: () => "your link or token does not allow this",
};

/** @param {ApiError} error */
export const wordsFor = (error) =>
  SENTENCES[error.reason]?.(error.metadata, error) ?? error.message;

/** @param {Facts} facts @param {ApiError} error */
function invalidField({ field, problem, least, given }, { wording: { currency, labels = {} } }) {
  /** @param {string} name */
  const labelOf = (name) => labels[name] ?? labels[withoutIndex(name)] ?? plainly(name);
  let words = problem.replace(QUOTE_OR_FIELD, (found, quote) =>
    quote ? found : `“${labelOf(found)}”`,
  );
  if (given !== undefined) {
    const write = writerFor(withoutIndex(field), currency);
    words = write
      ? words.replace(FIGURE, (_, figure) => write(figure.replaceAll(",", "")))
      : `is too ${BigInt(given) < BigInt(least) ? "small" : "large"}`;
  }
  return `${labelOf(field)} ${words}`;
}

/** Nothing for money whose currency is not known. @param {string} field @param {string} [currency]
 * @returns {((figure: string) => string) | undefined} */
function writerFor(field, currency) {
  if (IN_MONEY.test(field)) return currency ? (figure) => money(figure, currency) : undefined;
  if (field.endsWith("basis_points")) return (figure) => `${Number(figure) / 100}%`;
  return IN_MILLISECONDS.test(field) ? (figure) => lengthOf(Number(figure)) : chips;
}

/** @param {number} ms */
const lengthOf = (ms) => (ms < 60_000 ? `${ms / 1000} s` : span(ms));

/** "amounts['ann']" is "amounts". @param {string} field */
const withoutIndex = (field) => field.replace(/\[.*\]/, "");

/** "players[2].display_name" is "Display name". @param {string} field */
function plainly(field) {
  const words = withoutIndex(field).replace(/.*\./, "").replaceAll("_", " ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}
