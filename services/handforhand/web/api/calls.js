// Unary calls, in Connect's JSON. 64-bit numbers are strings, and enums are their full names.

import { token } from "./session.js";
import { sleep } from "./time.js";
import { backoff, post, requireTransient } from "./transport.js";

const ATTEMPT_MS = 15_000;
const PATIENCE_MS = 20_000;

/** @typedef {{signal?: AbortSignal, bearer?: string}} Options `bearer` replaces the tab's token */

/**
 * Makes a call that is safe to repeat as it is: a read, or an action. Throws an ApiError.
 * @template {keyof v1.Calls} Method
 * @param {Method} method
 * @param {v1.Draft<v1.Calls[Method]["request"]>} request
 * @param {Options} [options]
 * @returns {Promise<v1.Calls[Method]["response"]>}
 */
export function call(method, request, options) {
  return send(method, JSON.stringify(request), options);
}

/**
 * Makes a call that has a request id, which every retry repeats. Throws an ApiError.
 * @template {keyof v1.Commands} Method
 * @param {Method} method
 * @param {v1.Draft<v1.Commands[Method]["request"]>} request
 * @param {Options} [options]
 * @returns {Promise<v1.Commands[Method]["response"]>}
 */
export function command(method, request, options) {
  return send(method, JSON.stringify({ requestId: newRequestId(), ...request }), options);
}

/** Not `randomUUID`, which a page served over plain HTTP on a room's network does not have. */
export function newRequestId() {
  const words = crypto.getRandomValues(new Uint32Array(4));
  return Array.from(words, (word) => word.toString(16).padStart(8, "0")).join("");
}

/** @param {string} method @param {string} body @param {Options} [options] */
async function send(method, body, { signal, bearer = token() } = {}) {
  const giveUpAt = Date.now() + PATIENCE_MS;
  for (let failures = 1; ; failures++) {
    const limit = AbortSignal.any([AbortSignal.timeout(ATTEMPT_MS), ...(signal ? [signal] : [])]);
    try {
      return await (await post(method, "application/json", body, limit, bearer)).json();
    } catch (thrown) {
      const error = requireTransient(thrown, bearer, signal);
      if (Date.now() > giveUpAt) throw error;
      await sleep(backoff(failures, error), signal);
    }
  }
}
