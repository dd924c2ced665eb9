// Unary calls, in Connect's JSON. 64-bit numbers are strings, and enums are their full names.

import { timeOfDay } from "../ui/format.js";
import { toast } from "../ui/toast.js";
import { t } from "../words/t.js";
import { saysBusy } from "./busy.js";
import { ApiError, isHistoryDown } from "./errors.js";
import { Intent } from "./intents.js";
import { token } from "./session.js";
import { askOnSocket } from "./socket.js";
import { sleep, within } from "./time.js";
import { backoff, post, requireTransient } from "./transport.js";

const ATTEMPT_MS = 15_000;
const PATIENCE_MS = 20_000;

/** A call that ends in one of these says nothing of what became of it, or of an earlier try. */
const NO_ANSWERS = ["unauthenticated", "internal", "unknown", "data_loss"];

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
  return send(method, request, options);
}

/**
 * Makes a call that has a request id. The id is chosen here, and lasts until the server has
 * answered: see `Intent`. Throws an ApiError.
 * @template {keyof v1.Commands} Method
 * @param {Method} method
 * @param {v1.Draft<v1.Commands[Method]["request"]>} request
 * @param {Options & {occasion?: string}} [options] `occasion` tells apart two that the person can
 *   see to be different, such as a first rebuy and a second
 * @returns {Promise<v1.Commands[Method]["response"]>}
 */
export async function command(method, request, options) {
  if (Reflect.get(request, "validateOnly")) return send(method, request, options);
  const intent = new Intent(method, request, options?.occasion);
  /** @param {object} asked */
  const attempt = (asked) => send(method, { ...asked, requestId: intent.id }, options);
  try {
    const reply = await firstReply(intent, attempt);
    intent.done();
    const [first] = intent.alike;
    if (first) toast(t("call.doneOnce", { time: timeOfDay(first.time) }));
    return reply;
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    if (error.isTransient) throw new ApiError(error.code, t("call.inDoubt"));
    if (isUsedUp(error)) {
      intent.done();
      throw new ApiError(error.code, t("call.earlierDone"));
    }
    if (error.reason && !NO_ANSWERS.includes(error.code)) intent.refused();
    throw error;
  }
}

/**
 * The server gives a reply again only to the very same request, so if an earlier attempt has used
 * the id up, that one is repeated.
 * @param {Intent} intent
 * @param {(request: object) => Promise<any>} attempt
 */
async function firstReply({ request, alike }, attempt) {
  for (let next = 0, asked = request; ; asked = alike[next++].request) {
    try {
      return await attempt(asked);
    } catch (error) {
      if (!isUsedUp(error) || next === alike.length) throw error;
    }
  }
}

/** @param {unknown} error */
const isUsedUp = (error) => error instanceof ApiError && error.reason === "REQUEST_ID_REUSED";

/** @param {string} method @param {object} request @param {Options} [options] */
async function send(method, request, { signal, bearer = token() } = {}) {
  const body = JSON.stringify(request);
  let giveUpAt = Date.now() + PATIENCE_MS;
  for (let failures = 1; ; failures++) {
    const attempt = within(signal);
    const timer = setTimeout(() => attempt.abort(), ATTEMPT_MS);
    try {
      return await askOnSocket(method, request, bearer, attempt.signal, async () =>
        (await post(method, "application/json", body, attempt.signal, bearer)).json(),
      );
    } catch (thrown) {
      const error = requireTransient(thrown, bearer, signal);
      // The page says why it waits, and whoever would rather not can leave it.
      if (saysBusy(error)) giveUpAt = Date.now() + backoff(failures, error) + PATIENCE_MS;
      if (Date.now() > giveUpAt || isHistoryDown(error)) throw error;
      await sleep(backoff(failures, error), signal);
    } finally {
      clearTimeout(timer);
      attempt.abort();
    }
  }
}
