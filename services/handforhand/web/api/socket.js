// A stream on a WebSocket. A player's carries their actions too, and what they ask for each hand.
// Whatever a socket cannot do is left to plain requests, which need no proxy's consent.

import { fromFailure, unreachable } from "./errors.js";
import { sleep } from "./time.js";

const OPENING_MS = 4000;
const FIRST_WORD_MS = 10_000;
/**
 * A socket that has died in silence must not cost a player their turn. Other calls wait until it is
 * closed: a busy server answers them last, and would only be made busier.
 */
const ANSWER_MS = 3000;

const ACT = "PlayService/Act";
/** Each is safe to send again by request, if the socket gives no answer. */
const CARRIED = [
  ACT,
  "PlayService/GetDealProof",
  "TournamentService/GetEntry",
  "TournamentService/ListTournaments",
  "TableService/GetTable",
  "TableService/ListTables",
];

/** @typedef {{response?: any, failure?: v1.Failure}} Answer */

/** The player's, while it works. @type {Socket | undefined} */
let playing;

/**
 * Makes a call on the player's socket if it can, and otherwise `byRequest`. Throws a refusal.
 *
 * A slow action goes both ways, and the first answer counts. But a repeat that arrives in the next
 * hand is refused though the action was taken, so that refusal waits for the socket's answer.
 * @param {string} method @param {object} request @param {string} bearer
 * @param {AbortSignal} signal to be aborted afterwards
 * @param {() => Promise<any>} byRequest
 */
export async function askOnSocket(method, request, bearer, signal, byRequest) {
  if (playing?.bearer !== bearer || !CARRIED.includes(method)) return byRequest();
  signal.throwIfAborted();
  /** @type {Promise<any> | undefined} */
  let requested;
  const again = () => (requested ??= byRequest());
  const answered = playing.ask(method, request, signal).then((answer) => {
    if (answer?.failure) throw fromFailure(answer.failure);
    return answer?.response ?? again();
  });
  if (method !== ACT) return answered;
  const repeated = sleep(ANSWER_MS, signal)
    .then(again)
    .catch((error) => (error?.reason === "STALE_TURN" ? answered : Promise.reject(error)));
  return Promise.race([answered, repeated]);
}

export class Socket {
  /** Whether the server has said anything on it. */
  hasAnswered = false;
  /** @type {WebSocket | undefined} */
  #wire;
  /** @type {any[]} */
  #unread = [];
  #isClosed = false;
  #isPlay;
  #wake = () => {};
  #timer = 0;
  #lastId = 0;
  /** @type {Map<number, (answer?: Answer) => void>} */
  #waiting = new Map();
  /** Actions are answered in order, with no id. @type {number[]} */
  #actions = [];

  /** @param {string} method @param {object} request @param {string} bearer @param {AbortSignal} signal */
  constructor(method, request, bearer, signal) {
    this.bearer = bearer;
    this.#isPlay = method === "PlayService/Follow";
    const url = new URL(
      `handforhand.v1.${this.#isPlay ? "PlayService/Play" : method}`,
      location.href,
    );
    try {
      this.#wire = new WebSocket(url.href.replace(/^http/, "ws"));
    } catch {
      this.#close(); // a policy forbids it
      return;
    }
    this.#closeIn(OPENING_MS);
    this.#wire.onopen = () => {
      this.#closeIn(FIRST_WORD_MS);
      this.#send(bearer ? { authorization: `Bearer ${bearer}` } : {});
      this.#send(this.#isPlay ? { join: request } : request);
    };
    this.#wire.onmessage = ({ data }) => this.#take(JSON.parse(data));
    this.#wire.onclose = () => this.#close();
    signal.addEventListener("abort", () => this.#close());
    if (signal.aborted) this.#close();
  }

  /** There are none if the server was never reached. Throws if the stream breaks after that. */
  async *messages() {
    for (;;) {
      const message = this.#unread.shift();
      if (message?.end?.failure) throw fromFailure(message.end.failure);
      if (message?.end) return;
      if (message) yield message;
      else if (this.#isClosed && this.hasAnswered) throw unreachable();
      else if (this.#isClosed) return;
      else await new Promise((resolve) => (this.#wake = () => resolve(undefined)));
    }
  }

  /**
   * @param {string} call @param {object} request @param {AbortSignal} signal
   * @returns {Promise<Answer | undefined>}
   */
  ask(call, request, signal) {
    const [id, isAction] = [++this.#lastId, call === ACT];
    if (isAction) this.#actions.push(id);
    this.#send(isAction ? { act: request } : { call, id, request });
    return new Promise((resolve) => {
      signal.addEventListener("abort", () => this.#waiting.get(id)?.());
      this.#waiting.set(id, (answer) => {
        this.#waiting.delete(id);
        resolve(answer);
      });
    });
  }

  /** @param {any} message */
  #take(message) {
    if (!this.hasAnswered && this.#isPlay) playing = this;
    this.hasAnswered = true;
    clearTimeout(this.#timer);
    if ("id" in message) return this.#waiting.get(message.id)?.(message);
    if (message.actionResult) {
      const { failure } = message.actionResult;
      this.#waiting.get(this.#actions.shift() ?? 0)?.({ response: {}, failure });
    }
    this.#unread.push(message);
    return message.end ? this.#close() : this.#wake();
  }

  /** @param {object} message */
  #send(message) {
    if (this.#wire?.readyState === WebSocket.OPEN) this.#wire.send(JSON.stringify(message));
  }

  /** @param {number} ms */
  #closeIn(ms) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#close(), ms);
  }

  /** At once: the browser's own word of it waits for a server that may be out of reach. */
  #close() {
    if (playing === this) playing = undefined;
    this.#isClosed = true;
    clearTimeout(this.#timer);
    this.#wire?.close();
    for (const answer of this.#waiting.values()) answer();
    this.#wake();
  }
}
