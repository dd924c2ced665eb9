// The Hands page's filters. They are kept in its address, as "player=ann&level=3".

import { call } from "../api/calls.js";
import { go, href } from "../shell/links.js";
import { h } from "../ui/dom.js";
import { field } from "../ui/parts.js";
import { t } from "../words/t.js";

/** All of them, if it is a whole event that has some. @param {string} id @param {AbortSignal} signal */
export async function stagesIn(id, signal) {
  if (!isTournament(id)) return [];
  const { stages } = await call("TournamentService/ListStages", { tournamentId: id }, { signal });
  return stages.at(-1)?.tournamentId === id ? stages : [];
}

/** @param {string} eventId @param {v1.Stage[]} stages @param {URLSearchParams} asked */
export function searchForm(eventId, stages, asked) {
  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    const form = [...new FormData(/** @type {HTMLFormElement} */ (event.target))];
    const given = form.map(([key, value]) => [key, `${value}`.trim()]).filter(([, text]) => text);
    go("hands", eventId, `${new URLSearchParams(given)}`);
  }
  /** @param {string} name @param {import("../ui/dom.js").Props} props */
  const control = (name, props) => ({
    name,
    ref: (/** @type {HTMLInputElement} */ element) => (element.value = asked.get(name) ?? ""),
    ...props,
  });
  /** @param {string} name */
  const text = (name) => h("input", control(name, { maxlength: 100, autocapitalize: "off" }));
  /** @param {string} name */
  const number = (name, max = 999_999_999) =>
    h("input", control(name, { type: "number", min: 1, max }));
  const isSearch = `${asked}` !== "";
  return h(
    "details.panel.filters",
    { open: isSearch },
    h("summary", null, t("search.title")),
    h(
      "form",
      { onsubmit },
      field(t("search.player"), text("player")),
      field(t("search.with"), text("with")),
      stages.length > 0 &&
        field(
          t("stages.stage"),
          h(
            "select",
            control("stage", {}),
            h("option", { value: "" }, t("search.allStages")),
            stages.map(({ number, name }) => h("option", { value: `${number}` }, name)),
          ),
        ),
      isTournament(eventId) && [
        field(t("search.table"), number("table", 999_999)),
        field(t("search.level"), number("level")),
      ],
      field(t("search.leastPot"), number("least", Number.MAX_SAFE_INTEGER)),
      field(t("search.mostPot"), number("most", Number.MAX_SAFE_INTEGER)),
      field(
        t("search.showdown"),
        h(
          "select",
          control("showdown", {}),
          h("option", { value: "" }, t("search.either")),
          h("option", { value: "yes" }, t("search.yes")),
          h("option", { value: "no" }, t("search.no")),
        ),
      ),
      h(
        ".row",
        null,
        h("button.button.primary", null, t("search.go")),
        isSearch && h("a.button", { href: href("hands", eventId) }, t("search.clear")),
      ),
    ),
  );
}

/** @param {string} id @param {v1.Stage[]} stages @param {URLSearchParams} asked
 * @param {AbortSignal} signal @returns {Promise<v1.Draft<v1.ListHandsRequest>>} */
export async function filtersOf(id, stages, asked, signal) {
  /** @param {string} name */
  const whole = (name) => /^\d{1,16}$/.exec(asked.get(name) ?? "")?.[0];
  const chosen = stages[Number(whole("stage")) - 1]?.tournamentId;
  const searched = stages.length ? stages.map(({ tournamentId }) => tournamentId) : [id];
  return {
    eventId: chosen ?? id,
    allStages: stages.length > 0 && !chosen,
    playerId: await idOf(searched, asked.get("player") ?? "", signal),
    otherPlayerId: await idOf(searched, asked.get("with") ?? "", signal),
    tableNumber: Number(whole("table") ?? 0),
    level: Number(whole("level") ?? 0),
    minPot: whole("least"),
    maxPot: whole("most"),
    showdown: asked.has("showdown") ? asked.get("showdown") === "yes" : undefined,
  };
}

/** An id goes before a name. What is neither is taken for an id.
 * @param {string[]} ids of the event, or its stages @param {string} named @param {AbortSignal} signal */
async function idOf(ids, named, signal) {
  if (!named) return "";
  /** @param {string} id @returns {Promise<{playerId: string, displayName: string}[]>} */
  async function foundIn(id) {
    const search = { tournamentId: id, query: named, pageSize: 1000 };
    return isTournament(id)
      ? (await call("TournamentService/ListStandings", search, { signal })).entries
      : ((await call("TableService/GetTable", { tableId: id }, { signal })).table?.seats ?? []);
  }
  const people = (await Promise.all(ids.map(foundIn))).flat();
  if (people.some(({ playerId }) => playerId === named)) return named;
  const folded = named.toLowerCase();
  return people.find(({ displayName }) => displayName.toLowerCase() === folded)?.playerId ?? named;
}

/** @param {string} eventId */
const isTournament = (eventId) => eventId.startsWith("t");
