// A player's other events, in a strip above the table. One that needs them calls, and a tap goes
// there. The page never goes by itself.

import { keepCurrent } from "../api/current.js";
import { isPlayer } from "../api/session.js";
import { until } from "../api/time.js";
import { href } from "../shell/links.js";
import { h } from "../ui/dom.js";
import { countdown } from "../ui/format.js";
import { name } from "../ui/parts.js";
import { t } from "../words/t.js";
import { isTurnHeld } from "./outage.js";
import { cue } from "./preferences.js";
import { ownEvents, stakeIn } from "./stakes.js";

/** @import { OwnEvent, Stake } from "./stakes.js" */

const READ_MS = 1500;
const LIST_MS = 15_000;
/** The players of a large field list their events less often, so that together they cost no more. */
const LIST_MS_A_PLAYER = 30;
const LAST_CALL_MS = 7000;

/** The most pressing first. @type {Stake["state"][]} */
const CALLS = ["turn", "rebuy", "deal", "seated", "broke"];

export class Elsewhere {
  /** @type {OwnEvent[]} */
  #events = [];
  /** An event is absent until it is read, and has no stake once the player is out of it.
   * @type {Map<string, Stake & {isWarned?: boolean} | undefined>} */
  #stakes = new Map();

  /**
   * @param {AbortSignal} signal
   * @param {() => void} redraw
   * @param {{eventId: string, tournament?: v1.Tournament}} [here] the open event
   */
  constructor(signal, redraw, here) {
    if (!isPlayer()) return;
    let [listAt, lists] = [0, 0];
    // They may have joined something in another tab.
    document.addEventListener("visibilitychange", () => (listAt = 0), { signal });
    keepCurrent(
      signal,
      () => (performance.now() < listAt ? "" : String(lists)),
      async () => {
        const all = await ownEvents(signal, here?.tournament);
        const own = here?.tournament?.progress?.playersLeft ?? 0;
        const field = Math.max(own, ...all.map(({ playersLeft }) => playersLeft));
        [listAt, lists] = [
          performance.now() + Math.max(LIST_MS, field * LIST_MS_A_PLAYER),
          lists + 1,
        ];
        this.#events = all.filter(({ id }) => id !== here?.eventId);
        for (const [id, stake] of this.#stakes) if (!stake) this.#stakes.delete(id);
      },
    );
    const watched = () =>
      this.#events.filter(({ id }) => this.#stakes.get(id) || !this.#stakes.has(id));
    const read = async (/** @type {OwnEvent} */ event) => {
      this.#note(event.id, await stakeIn(event, signal));
      redraw();
    };
    keepCurrent(
      signal,
      () => (watched().length ? String(performance.now()) : ""),
      async () => void (await Promise.all(watched().map(read))),
      READ_MS,
    );
  }

  /** @param {string} id @param {Stake | undefined} found */
  #note(id, found) {
    const was = this.#stakes.get(id);
    if (!found) return void this.#stakes.set(id, undefined);
    // Whoever has just been given a seat is called until they come.
    const hadNoSeat = ["registered", "inLine", "seated"].includes(was?.state ?? "");
    const isNewlySeated = hadNoSeat && ["playing", "away"].includes(found.state);
    const state = isNewlySeated ? "seated" : found.state;
    const isSame = state === was?.state && found.deadline === was.deadline;
    const isLate = state === "turn" && until(found.deadline) < LAST_CALL_MS;
    if (!isSame && (CALLS.includes(state) || (was && state !== was.state && state !== "playing")))
      cue(523, 784, 523);
    else if (isLate && !was?.isWarned) cue(784, 784, 784);
    this.#stakes.set(id, { ...found, state, isWarned: isLate });
  }

  get #shown() {
    return this.#events.flatMap((event) => {
      const stake = this.#stakes.get(event.id);
      return stake ? [{ ...event, ...stake }] : [];
    });
  }

  /** The most pressing need, in words. Empty if there is none. */
  get call() {
    const [first] = CALLS.flatMap((need) => this.#shown.filter(({ state }) => state === need));
    return first
      ? t("elsewhere.call", { event: first.name, need: t(`elsewhere.${first.state}`) })
      : "";
  }

  view() {
    const links = this.#shown.map(({ id, name: title, state, deadline }) => {
      const left = deadline && !isTurnHeld() && countdown(until(deadline));
      return h(
        "a.button",
        {
          key: id,
          href: href("play", id),
          class: [CALLS.includes(state) && "calling", state === "away" && "warn"],
        },
        h("span.truncate", null, name(title)),
        h(
          "b.truncate",
          null,
          t(`elsewhere.${state}`),
          left && h("span.number", { role: "timer" }, " ", left),
        ),
      );
    });
    return (
      links.length > 0 &&
      h(
        "nav.elsewhere",
        { "aria-label": t("elsewhere.title") },
        links,
        h(".visually-hidden", { "aria-live": "assertive" }, this.call),
      )
    );
  }
}
