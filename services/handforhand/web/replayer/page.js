// A finished hand, step by step, with the cards that the server lets this viewer see.

import { call } from "../api/calls.js";
import { identity, isPlayer } from "../api/session.js";
import { readTerms, tableLine } from "../felt/event.js";
import { felt } from "../felt/felt.js";
import { frame } from "../felt/frame.js";
import { choosePreferences, onKeys } from "../felt/preferences.js";
import { href } from "../shell/links.js";
import { busyButton } from "../ui/busy.js";
import { h, live, render, typed } from "../ui/dom.js";
import { download } from "../ui/download.js";
import { chips, dateAndTime } from "../ui/format.js";
import { iconButton } from "../ui/icons.js";
import { name } from "../ui/parts.js";
import { empty } from "../ui/states.js";
import { Tape } from "./tape.js";

/** @type {[string, string][]} */
const KEYS = [
  ["← →", "Step back or on"],
  ["Home End", "The start or the end"],
  ["Space", "Play or pause"],
];

/** @param {import("../shell/router.js").Page} page */
export async function open({ root, args: [handId = ""], signal, setTitle }) {
  const { hand: history } = await call("TableService/GetHand", { handId }, { signal });
  const table = history?.events[0]?.handStarted;
  if (!table?.hand) {
    return render(
      root,
      empty("This hand's record was lost", "It counted, but cannot be replayed."),
    );
  }
  const { tournamentId, hand } = table;
  const own = table.seats.find(({ playerId }) => isPlayer() && playerId === identity()?.subject);
  const look = { ...(await readTerms(table, signal)), ownSeat: own?.seat, isReplay: true };
  const allHands = href("hands", tournamentId || table.id);
  const title = `Hand ${chips(hand.number)}`;

  const redraw = live(root, () =>
    framed({
      back: allHands,
      title: [title, " · ", name(look.name)],
      subtitle: [tableLine(table), " · ", dateAndTime(hand.startTime ?? 0)],
      stage: felt(tape.scene, look),
      dock: controls(tape),
      panel: [
        h(
          ".details",
          null,
          h(".row", null, h("a.button.small", { href: allHands }, "All hands"), saveButton(handId)),
        ),
        steps(tape),
      ],
      options: () => choosePreferences(["bigBlinds", "keys"], KEYS),
    }),
  );
  const framed = frame(redraw);
  const tape = new Tape(table, history?.events ?? [], signal, () => {
    redraw();
    setTimeout(() =>
      root.querySelector("[aria-current=step]")?.scrollIntoView({ block: "nearest" }),
    );
  });
  onKeys(signal, (key, { target }) => {
    const to = { ArrowLeft: tape.at - 1, ArrowRight: tape.at + 1, Home: 0, End: tape.last }[key];
    if (to !== undefined) tape.seek(to);
    else if (key === " " && !(target instanceof HTMLButtonElement)) tape.toggle();
    else return false;
    return true;
  });
  setTitle(title);
  redraw();
}

/** @param {string} handId */
function saveButton(handId) {
  async function save() {
    const { hand } = await call("TableService/GetHand", { handId, format: "HISTORY_FORMAT_PHH" });
    download(`${handId}.phh`, hand?.phh ?? "");
  }
  return busyButton("Save as PHH", save, "small");
}

/** @param {Tape} tape */
function controls(tape) {
  const { at, last, isPlaying } = tape;
  const to = (/** @type {number} */ step) => ({ onclick: () => tape.seek(step) });
  return h(
    ".transport",
    null,
    h(".caption", { role: "status" }, h("p", null, tape.steps[at].line)),
    h("input", {
      type: "range",
      max: last,
      value: at,
      "aria-label": "Step",
      "aria-valuetext": `${at + 1} of ${last + 1}`,
      oninput: (event) => tape.seek(Number(typed(event))),
    }),
    h(
      ".row",
      null,
      iconButton("first", "To the start", to(0)),
      iconButton("back", "Step back", to(at - 1)),
      iconButton(isPlaying ? "pause" : "play", isPlaying ? "Pause" : "Play", {
        class: "main",
        onclick: () => tape.toggle(),
      }),
      iconButton("forward", "Step on", to(at + 1)),
      iconButton("last", "To the end", to(last)),
    ),
  );
}

/** What is still to come is held back, so as not to give the hand away. @param {Tape} tape */
function steps(tape) {
  const buttons = tape.steps.slice(0, tape.furthest + 1).map(({ line }, index) => {
    const current = index === tape.at ? "step" : undefined;
    const props = { type: "button", "aria-current": current, onclick: () => tape.seek(index) };
    return h("button", props, line);
  });
  return h(".story.steps", { role: "group", "aria-label": "Steps" }, h("div", null, buttons));
}
