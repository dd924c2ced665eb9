import { t } from "../words/t.js";
import { wordsFor, wordsForStatus } from "./refusals.js";

/** @import { Wording } from "./refusals.js" */

/** A call that the server refused, or that did not reach it. */
export class ApiError extends Error {
  /** @type {Wording} */
  wording = {};

  /**
   * @param {string} code Connect's name for the status, such as "not_found"
   * @param {string} message for people
   * @param {string} [reason] stable, such as "RAISE_TOO_SMALL"; empty if no service answered
   * @param {Record<string, string>} [metadata] the facts, such as "least"
   */
  constructor(code, message, reason = "", metadata = {}) {
    super(message);
    this.name = "ApiError";
    this.code = code;
    this.reason = reason;
    this.metadata = metadata;
  }

  /** Whether the same request, sent again, may succeed. */
  get isTransient() {
    if (this.reason === "CHAT_TOO_FAST") return false; // a line that is sent late is out of place
    if (this.code === "resource_exhausted") return "retry_after_ms" in this.metadata;
    return this.code === "unavailable" || (!this.reason && LOST_ON_THE_WAY.includes(this.code));
  }
}

const LOST_ON_THE_WAY = ["internal", "unknown", "canceled", "deadline_exceeded"];

export const unreachable = () => new ApiError("unavailable", t("call.unreachable"));

/** @typedef {{type: string, debug?: {reason?: string, metadata?: Record<string, string>}}} Detail */

/**
 * Reads an error as Connect writes it.
 * @param {{code?: string, message?: string, details?: Detail[]}} wire
 */
export function fromWire({ code = "unknown", message = t("call.failed"), details = [] }) {
  const info = details.find((detail) => detail.type === "google.rpc.ErrorInfo")?.debug;
  if (!info?.reason) return new ApiError(code, wordsForStatus(code) ?? message);
  return new ApiError(code, message, info.reason, info.metadata);
}

/** Connect's names for the statuses that the server gives. @type {Record<number, string>} */
const CODES = {
  3: "invalid_argument",
  5: "not_found",
  7: "permission_denied",
  8: "resource_exhausted",
  9: "failed_precondition",
  13: "internal",
  14: "unavailable",
  16: "unauthenticated",
};

/** Reads one as a socket gives it. @param {v1.Failure} failure */
export const fromFailure = ({ code, message, reason, metadata }) =>
  new ApiError(CODES[code] ?? "unknown", message, reason, metadata);

/** Whether only what has ended is out of reach, and play goes on. @param {unknown} error */
export const isHistoryDown = (error) =>
  error instanceof ApiError && error.reason === "HISTORY_UNAVAILABLE";

/** Whether this only says that the page which asked has been left. @param {unknown} error */
export const isAbort = (error) => error instanceof DOMException && error.name === "AbortError";

/**
 * Has a call's refusal explained in a page's own currency and labels, wherever it is shown.
 * @template T @param {Promise<T>} reply @param {Wording} wording @returns {Promise<T>}
 */
export const worded = (reply, wording) =>
  reply.catch((error) => {
    if (error instanceof ApiError) error.wording = wording;
    throw error;
  });

/** Any failure as a sentence. @param {unknown} error */
export function explain(error) {
  const plain = error instanceof Error ? error.message : String(error);
  const text = error instanceof ApiError ? wordsFor(error) : plain;
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.!?]$/.test(text) ? "" : ".");
}
