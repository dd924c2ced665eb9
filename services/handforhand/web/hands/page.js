// An event's finished hands, newest first, each a way into the replayer.

import { call } from "../api/calls.js";
import { identity, isPlayer } from "../api/session.js";
import { inline } from "../felt/cards.js";
import { readTerms } from "../felt/event.js";
import { winningHand } from "../felt/names.js";
import { Scene } from "../felt/scene.js";
import { href } from "../shell/links.js";
import { busyButton } from "../ui/busy.js";
import { h, live } from "../ui/dom.js";
import { chips, timeOfDay } from "../ui/format.js";
import { name } from "../ui/parts.js";
import { empty } from "../ui/states.js";

const PAGE_SIZE = 30;

/** @param {import("../shell/router.js").Page} page */
export async function open({ root, args: [eventId = ""], signal, setTitle }) {
  /** @type {import("../ui/dom.js").Child[]} */
  let rows = [];
  let older = "";
  /** @type {{name: string, to: string} | undefined} */
  let event;

  async function load(pageToken = "") {
    const request = { eventId, pageToken, pageSize: PAGE_SIZE, newestFirst: true };
    const { hands, nextPageToken } = await call("TableService/ListHands", request, { signal });
    [rows, older] = [[...(pageToken ? rows : []), ...hands.map(row)], nextPageToken];
    event ??= await eventOf(hands[0]?.events[0]?.handStarted, signal);
    redraw();
  }

  const redraw = live(root, () =>
    h(
      ".stack",
      null,
      h(
        ".row.spread",
        null,
        h(
          "div",
          null,
          h("h1", null, "Hands"),
          event && h("a", { href: event.to }, name(event.name)),
        ),
        busyButton("Refresh", () => load()),
      ),
      rows.length
        ? h("ol.panel", null, rows)
        : empty("No hand has been played yet", "Each one is listed here when it ends."),
      older && busyButton("Older hands", () => load(older)),
    ),
  );
  setTitle("Hands");
  await load();
}

/** @param {v1.Table | undefined} table of any hand @param {AbortSignal} signal */
async function eventOf(table, signal) {
  if (!table) return undefined;
  const to = table.tournamentId ? href("tournament", table.tournamentId) : href("table", table.id);
  return { name: (await readTerms(table, signal)).name, to };
}

/** @param {v1.HandHistory} history */
function row({ handId, events }) {
  const dealt = events[0]?.handStarted;
  if (!dealt?.hand) return h("li.muted", { key: handId }, "A hand whose record was lost");
  const scene = new Scene(dealt);
  for (const event of events) scene.apply(event);
  const [first] = scene.wins;
  const pot = scene.wins.reduce((sum, { amount }) => sum + amount, 0);
  const others = new Set(scene.wins.map(({ seat }) => seat)).size - 1;
  const own = dealt.seats.find(({ playerId }) => isPlayer() && playerId === identity()?.subject);
  const where = [dealt.number && `Table ${dealt.number}`, timeOfDay(dealt.hand.startTime ?? 0)];
  return h(
    "li",
    { key: handId },
    h(
      "a",
      { href: href("hand", handId) },
      h("b.which", null, `Hand ${chips(dealt.hand.number)}`),
      h("small.where.muted", null, where.filter(Boolean).join(" · ")),
      h(".winner.truncate", null, name(first?.name ?? ""), others > 0 && ` and ${others} more`),
      h("small.with.muted.truncate", null, (first && winningHand(first)) || "No showdown"),
      h(
        ".cards",
        null,
        h("span", null, inline(scene.table.hand?.board ?? [])),
        own?.cards.length ? h("span.muted", null, "You ", inline(own.cards)) : undefined,
      ),
      h("b.size.number", null, chips(pot)),
    ),
  );
}
