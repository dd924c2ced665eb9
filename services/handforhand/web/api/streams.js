// Server streams that outlive their connections.

import { fromWire, unreachable } from "./errors.js";
import { token } from "./session.js";
import { Socket } from "./socket.js";
import { observe, sleep, within } from "./time.js";
import { backoff, post, requireTransient } from "./transport.js";

const SILENCE_MS = 15_000;
const HIDDEN_MS = 5000;
const WITHOUT_SOCKETS_MS = 5 * 60_000;
const HEADER_BYTES = 5;
const END_OF_STREAM = 2;

/** @type {Set<object>} */
const broken = new Set();

/** When a request last got through where a socket had not. */
let socketRefusedAt = -Infinity;

/** Fires "change" when a stream breaks or is back. */
export const connection = new EventTarget();
export const isConnected = () => broken.size === 0;

/**
 * Gives each message of a stream once, in order, reopening it from its cursor whenever it breaks
 * or falls silent. It ends when the stream does, and throws an ApiError that no retry can mend.
 *
 * A browser has six HTTP/1.1 connections to a host for all of its tabs, so a hidden tab gives its
 * connection back and catches up when it is shown, unless `whileHidden` is set.
 *
 * @template {keyof v1.Streams} Method
 * @param {Method} method
 * @param {v1.Draft<v1.Streams[Method]["request"]>} request
 * @param {{signal: AbortSignal, whileHidden?: boolean}} options
 * @returns {AsyncGenerator<v1.Streams[Method]["response"]>}
 */
export async function* follow(method, request, { signal, whileHidden = false }) {
  const stream = { cursor: "", failures: 0 };
  try {
    for (;;) {
      const bearer = token();
      const line = new Line(signal, whileHidden);
      try {
        const asked = stream.cursor ? { ...request, cursor: stream.cursor } : request;
        for await (const message of opened(method, asked, bearer, line.signal)) {
          line.heard();
          stream.cursor = message.cursor || stream.cursor;
          stream.failures = 0;
          observe(message.heartbeat?.time, true);
          observe(message.table?.time ?? message.tournament?.time, false);
          mark(stream, false);
          signal.throwIfAborted();
          yield message;
        }
        return;
      } catch (thrown) {
        const error = requireTransient(thrown, bearer, signal);
        if (!whileHidden && document.hidden) await shown(signal);
        else {
          mark(stream, true);
          await sleep(backoff(++stream.failures, error), signal);
        }
      } finally {
        line.close();
      }
    }
  } finally {
    mark(stream, false);
  }
}

/**
 * On a socket, or by request if a proxy lets none through.
 * @param {string} method @param {object} request @param {string} bearer @param {AbortSignal} signal
 */
async function* opened(method, request, bearer, signal) {
  const triesSocket = performance.now() - socketRefusedAt > WITHOUT_SOCKETS_MS;
  if (triesSocket) {
    const socket = new Socket(method, request, bearer, signal);
    yield* socket.messages();
    if (socket.hasAnswered) return;
  }
  const response = await post(
    method,
    "application/connect+json",
    envelope(request),
    signal,
    bearer,
  );
  if (triesSocket) socketRefusedAt = performance.now();
  yield* messagesOf(response);
}

/** One connection. It hangs up on silence, when the network goes, and when nobody is looking. */
class Line {
  #own;
  #silence = 0;
  #hidden = 0;

  /** @param {AbortSignal} page @param {boolean} whileHidden */
  constructor(page, whileHidden) {
    this.#own = within(page);
    this.signal = this.#own.signal;
    const watch = () => {
      clearTimeout(this.#hidden);
      if (document.hidden && !whileHidden) this.#hidden = setTimeout(() => this.close(), HIDDEN_MS);
    };
    document.addEventListener("visibilitychange", watch, { signal: this.signal });
    addEventListener("offline", () => this.close(), { signal: this.signal });
    watch();
    this.heard();
  }

  heard() {
    clearTimeout(this.#silence);
    this.#silence = setTimeout(() => this.close(), SILENCE_MS);
  }

  close() {
    clearTimeout(this.#silence);
    clearTimeout(this.#hidden);
    this.#own.abort();
  }
}

/** @param {AbortSignal} signal */
async function shown(signal) {
  while (document.hidden) await sleep(250, signal);
}

/** @param {object} stream @param {boolean} isBroken */
function mark(stream, isBroken) {
  if (broken.has(stream) === isBroken) return;
  if (isBroken) broken.add(stream);
  else broken.delete(stream);
  connection.dispatchEvent(new Event("change"));
}

/** @param {object} message */
function envelope(message) {
  const json = new TextEncoder().encode(JSON.stringify(message));
  const bytes = new Uint8Array(HEADER_BYTES + json.length);
  new DataView(bytes.buffer).setUint32(1, json.length);
  bytes.set(json, HEADER_BYTES);
  return bytes;
}

/** @param {Response} response */
async function* messagesOf(response) {
  const reader = response.body?.getReader();
  let held = new Uint8Array();
  for (;;) {
    const chunk = (await reader?.read())?.value;
    if (!chunk) throw unreachable();
    const joined = new Uint8Array(held.length + chunk.length);
    joined.set(held);
    joined.set(chunk, held.length);
    held = joined;
    while (held.length >= HEADER_BYTES) {
      const end = HEADER_BYTES + new DataView(held.buffer, held.byteOffset).getUint32(1);
      if (held.length < end) break;
      const message = JSON.parse(new TextDecoder().decode(held.subarray(HEADER_BYTES, end)));
      if (held[0] & END_OF_STREAM) {
        if (message.error) throw fromWire(message.error);
        return;
      }
      held = held.subarray(end);
      yield message;
    }
  }
}
