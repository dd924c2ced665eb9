// What unary calls and streams share: the request, its failure, and the wait before another.

import { t } from "../words/t.js";
import { noteIfBusy } from "./busy.js";
import { ApiError, explain, fromWire, unreachable } from "./errors.js";
import { signOut, token } from "./session.js";
import { observe } from "./time.js";

/**
 * @param {string} method such as "TableService/GetTable"
 * @param {string} contentType
 * @param {BodyInit} body
 * @param {AbortSignal} signal
 * @param {string} bearer
 */
export async function post(method, contentType, body, signal, bearer) {
  const headers = new Headers({ "content-type": contentType, "connect-protocol-version": "1" });
  if (bearer) headers.set("authorization", `Bearer ${bearer}`);
  const response = await fetch(`handforhand.v1.${method}`, {
    method: "POST",
    headers,
    body,
    signal,
  });
  observe(response.headers.get("date"), true);
  if (response.ok) return response;
  const wire = await response.json().catch(() => undefined);
  if (wire?.code) throw fromWire(wire);
  // A proxy's own page.
  const code = response.status >= 500 || response.status === 429 ? "unavailable" : "unimplemented";
  throw new ApiError(code, t("call.httpStatus", { status: response.status }));
}

/**
 * Throws a failure, unless it is worth another try. A token that has stopped working is dropped.
 * @param {unknown} thrown
 * @param {string} bearer the token that was sent
 * @param {AbortSignal} [signal] the caller's
 */
export function requireTransient(thrown, bearer, signal) {
  signal?.throwIfAborted();
  const error = thrown instanceof ApiError ? thrown : unreachable();
  if (error.code === "unauthenticated" && bearer && bearer === token()) signOut(explain(error));
  if (!error.isTransient) throw error;
  noteIfBusy(error);
  return error;
}

/** Milliseconds to wait, spread so that a room does not come back all at once.
 * @param {number} failures in a row, from 1 @param {ApiError} error the last */
export function backoff(failures, error) {
  const wait = Math.min(3000, 150 * 2 ** failures) * (0.5 + Math.random() / 2);
  return Math.max(wait, Number(error.metadata.retry_after_ms ?? 0));
}
