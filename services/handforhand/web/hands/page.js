// An event's finished hands, newest first, each a way into the replayer.

import { call } from "../api/calls.js";
import { identity, isPlayer } from "../api/session.js";
import { inline } from "../felt/cards.js";
import { readTerms, tableName } from "../felt/event.js";
import { winningHand } from "../felt/names.js";
import { Scene } from "../felt/scene.js";
import { handTitle } from "../felt/story.js";
import { href } from "../shell/links.js";
import { busyButton } from "../ui/busy.js";
import { h, live } from "../ui/dom.js";
import { chips, timeOfDay } from "../ui/format.js";
import { name } from "../ui/parts.js";
import { empty } from "../ui/states.js";
import { inEachLanguage, rich, t } from "../words/t.js";
import { filtersOf, searchForm, stagesIn } from "./search.js";

const PAGE_SIZE = 30;

/** @param {import("../shell/router.js").Page} page */
export async function open({ root, args: [eventId = "", which = ""], signal, setTitle }) {
  /** @type {(() => import("../ui/dom.js").Child)[]} */
  let rows = [];
  const isOwn = which === "mine" && isPlayer();
  const asked = new URLSearchParams(which === "mine" ? "" : which);
  const stages = await stagesIn(eventId, signal);
  const filters = await filtersOf(eventId, stages, asked, signal);
  if (isOwn) filters.playerId = identity()?.subject;
  let older = "";
  /** @type {{name: string, to: string} | undefined} */
  let event;

  async function load(pageToken = "") {
    const request = { ...filters, pageToken, pageSize: PAGE_SIZE, newestFirst: true };
    const { hands, nextPageToken } = await readHands(request, stages.length, signal);
    const more = hands.map((hand) => inEachLanguage(() => row(hand, stages)));
    [rows, older] = [[...(pageToken ? rows : []), ...more], nextPageToken];
    if (stages.length) event ??= await wholeEvent(eventId, signal);
    event ??= await eventOf(hands[0]?.events[0]?.handStarted, signal);
    redraw();
  }

  const none = () =>
    `${asked}`
      ? empty(t("search.none"), t("search.noneHint"))
      : empty(t(isOwn ? "hands.noneOfYours" : "hands.none"), t("hands.noneHint"));

  const redraw = live(root, () => {
    setTitle(t("hands.title"));
    return h(
      ".stack",
      null,
      h(
        ".row.spread",
        null,
        h(
          "div",
          null,
          h("h1", null, t("hands.title")),
          event && h("a", { href: event.to }, name(event.name)),
        ),
        h(
          ".row",
          null,
          identity()?.role === "ROLE_AUDIT" &&
            h("a.button", { href: href("review", eventId) }, t("search.review")),
          busyButton(t("hands.refresh"), () => load()),
        ),
      ),
      isPlayer() &&
        h(
          "nav.tabs",
          null,
          tab(t("room.allHands"), !isOwn, eventId),
          tab(t("hands.mine"), isOwn, eventId, "mine"),
        ),
      !isOwn && searchForm(eventId, stages, asked),
      rows.length
        ? h(
            "ol.panel",
            null,
            rows.map((made) => made()),
          )
        : none(),
      older && busyButton(t("hands.older"), () => load(older)),
    );
  });
  await load();
}

/** @param {string} label @param {boolean} isOpen @param {string[]} args */
const tab = (label, isOpen, ...args) =>
  h("a", { href: href("hands", ...args), "aria-current": isOpen ? "page" : undefined }, label);

/**
 * Reads on until there are some. The server ends a page with each stage, so one that is short is
 * filled from the stages before.
 * @param {v1.Draft<v1.ListHandsRequest>} request @param {number} stages @param {AbortSignal} signal
 */
async function readHands(request, stages, signal) {
  /** @type {v1.HandHistory[]} */
  const hands = [];
  for (let [pageToken, calls] = [request.pageToken, 1]; ; calls++) {
    const page = await call("TableService/ListHands", { ...request, pageToken }, { signal });
    hands.push(...page.hands);
    pageToken = page.nextPageToken;
    const isEnough = hands.length >= (calls < stages ? PAGE_SIZE : 1);
    if (isEnough || !pageToken) return { hands, nextPageToken: pageToken };
  }
}

/** @param {v1.Table | undefined} table of any hand @param {AbortSignal} signal */
async function eventOf(table, signal) {
  if (!table) return undefined;
  const to = table.tournamentId ? href("tournament", table.tournamentId) : href("table", table.id);
  return { name: (await readTerms(table, signal)).name, to };
}

/** @param {string} tournamentId @param {AbortSignal} signal */
async function wholeEvent(tournamentId, signal) {
  const { name } = await call("TournamentService/ListStages", { tournamentId }, { signal });
  return { name, to: href("tournament", tournamentId) };
}

/** @param {v1.HandHistory} history @param {v1.Stage[]} stages */
function row({ handId, events }, stages) {
  const dealt = events[0]?.handStarted;
  if (!dealt?.hand) return h("li.muted", { key: handId }, t("hands.lost"));
  const scene = new Scene(dealt);
  for (const event of events) scene.apply(event);
  const [first] = scene.wins;
  const pot = scene.wins.reduce((sum, { amount }) => sum + amount, 0);
  const winner = name(first?.name ?? "");
  const others = new Set(scene.wins.map(({ seat }) => seat)).size - 1;
  const own = dealt.seats.find(({ playerId }) => isPlayer() && playerId === identity()?.subject);
  const stage = stages.find(({ tournamentId }) => tournamentId === dealt.tournamentId);
  const where = [stage?.name, tableName(dealt), timeOfDay(dealt.hand.startTime ?? 0)];
  return h(
    "li",
    { key: handId },
    h(
      "a",
      { href: href("hand", handId) },
      h("b.which", null, handTitle(dealt.hand.number)),
      h("small.where.muted", null, where.filter(Boolean).join(" · ")),
      h(
        ".winner.truncate",
        null,
        others > 0 ? rich("hands.andMore", { name: winner, count: others }) : winner,
      ),
      h("small.with.muted.truncate", null, (first && winningHand(first)) || t("hands.noShowdown")),
      h(
        ".cards",
        null,
        h("span", null, inline(scene.table.hand?.board ?? [])),
        own?.cards.length
          ? h("span.muted", null, rich("hands.own", { cards: inline(own.cards) }))
          : undefined,
      ),
      h("b.size.number", null, chips(pot)),
      scene.table.hand?.revealed.map(({ seat, cards }) => {
        const shower = dealt.seats.find((each) => each.seat === seat)?.displayName ?? "";
        return h(
          "small.showed",
          null,
          rich("hands.showed", { name: name(shower), cards: inline(cards) }),
        );
      }),
    ),
  );
}
