// A player's own page for one event, from before the start to their place and prize.

import { ApiError } from "../api/errors.js";
import { randomId } from "../api/intents.js";
import { identity, isPlayer } from "../api/session.js";
import { follow } from "../api/streams.js";
import { every, until } from "../api/time.js";
import { Chat } from "../felt/chat.js";
import { Elsewhere } from "../felt/elsewhere.js";
import { termsOf } from "../felt/event.js";
import { frame } from "../felt/frame.js";
import { isTurnHeld, monitored } from "../felt/outage.js";
import { cue, onKeys } from "../felt/preferences.js";
import { href } from "../shell/links.js";
import { keepAwake } from "../ui/device.js";
import { h, live } from "../ui/dom.js";
import { empty, loading } from "../ui/states.js";
import { recall, remember } from "../ui/storage.js";
import { t } from "../words/t.js";
import { Advance } from "./advance.js";
import { Game } from "./game.js";
import { Lookups } from "./lookups.js";
import { Turn } from "./turn.js";
import { parts } from "./view.js";

const LAST_CALL_MS = 5000;

/** @param {import("../shell/router.js").Page} page */
export async function open({ root, args: [eventId = ""], signal, setTitle }) {
  const player = identity();
  if (!player || !isPlayer()) {
    const signIn = () => h("a.button", { href: href("sign-in") }, t("play.signIn"));
    return live(root, () => empty(t("play.forPlayers"), t("play.openLink"), signIn()))();
  }
  const redraw = live(root, view);
  const framed = frame(redraw);
  const game = new Game(eventId, player, signal, changed);
  const lookups = new Lookups(game, signal);
  const chat = new Chat(redraw);
  const elsewhere = new Elsewhere(signal, redraw, game);
  const advance = new Advance(game);
  /** @type {Turn | undefined} */
  let turn;
  let isWarned = false;
  /** Set while another device has the seat. @type {(() => void) | undefined} */
  let takeBack;

  function changed() {
    const prompt = takeBack ? undefined : game.prompt;
    if (!prompt) turn = undefined;
    else if (prompt.turnId !== turn?.id) {
      [turn, isWarned] = [new Turn(prompt, game, signal, redraw), false];
      const decided = advance.take(prompt);
      if (decided) turn.send(decided);
      else cue(660, 880);
    }
    redraw();
  }

  function tick() {
    const isLate = !isTurnHeld() && until(game.prompt?.deadline) < LAST_CALL_MS;
    if (turn && !turn.isSent && !isWarned && isLate) {
      isWarned = true;
      cue(880, 880, 880);
    }
    redraw();
  }

  function view() {
    const isAsked = turn && !turn.isSent;
    const { name } = termsOf(game.tournament, game.scene?.table);
    const call = isAsked ? `${t("turn.yours")} · ${name}` : elsewhere.call;
    setTitle(call ? `● ${call}` : name);
    if (takeBack) {
      const button = h(
        "button.button.primary",
        { type: "button", onclick: takeBack },
        t("play.here"),
      );
      return [elsewhere.view(), empty(t("play.otherDevice"), t("play.oneDevice"), button)];
    }
    if (!game.isLoaded) return loading();
    return [
      framed({
        ...parts(game, lookups, chat, turn ? turn.view() : advance.view(redraw)),
        strip: elsewhere.view(),
      }),
      h(".visually-hidden", { role: "alert" }, isAsked && t("turn.yours")),
    ];
  }

  every(250, signal, tick);
  keepAwake(signal);
  onKeys(signal, (key, event) => turn?.press(key, event) ?? false);
  const browserId = recall("browser") ?? randomId();
  remember("browser", browserId);
  const request = { eventId, deviceId: randomId(), browserId, chat: true };
  for (;;) {
    try {
      const messages = follow("PlayService/Follow", request, { signal, whileHidden: true });
      // A cancellation changes every entry and tells of none, so a snapshot must say how it stands.
      let isCancelled = false;
      for await (const message of monitored(messages)) {
        game.receive(message);
        chat.receive(message.chat);
        isCancelled ||= (message.tournament?.events ?? []).some(cancels);
      }
      if (!isCancelled) return;
    } catch (error) {
      if (!(error instanceof ApiError && error.reason === "SEAT_TAKEN_OVER")) throw error;
      await new Promise((resolve) => {
        takeBack = () => resolve(undefined);
        changed();
      });
      [takeBack, game.prompt, game.isLoaded] = [undefined, undefined, false];
    }
  }
}

/** @param {v1.TournamentEvent} event */
const cancels = ({ milestone }) => milestone === "MILESTONE_CANCELLED";
