// The parts of the player's page.

import { details, figures, halt, tableLine, termsOf } from "../felt/event.js";
import { felt } from "../felt/felt.js";
import { placard } from "../felt/frame.js";
import { choosePreferences } from "../felt/preferences.js";
import { href } from "../shell/links.js";
import { h } from "../ui/dom.js";
import { chips, money, ordinal } from "../ui/format.js";
import { name, stat } from "../ui/parts.js";
import { loading } from "../ui/states.js";
import { toastError } from "../ui/toast.js";
import { dealPlacard, struckShare } from "./deal.js";
import { entryPlacard } from "./entry.js";
import { isSeated, offerButtons, wayIn } from "./offers.js";
import { sitDown } from "./standalone.js";
import { KEYS } from "./turn.js";

/** @import { Child } from "../ui/dom.js" */
/** @import { Game } from "./game.js" */
/** @import { Lookups } from "./lookups.js" */

/**
 * @param {Game} game
 * @param {Lookups} lookups
 * @param {Child} controls for the turn, or for deciding in advance
 * @returns {import("../felt/frame.js").Parts}
 */
export function parts(game, lookups, controls) {
  const { scene, offers } = lookups;
  const { tournament } = game;
  const table = scene?.table;
  const rank = isSeated(game) ? (offers.entry?.rank ?? 0) : 0;
  const dealt = struckShare(game);
  const own = [
    rank > 0 &&
      stat("Your rank", `${ordinal(rank)} of ${chips(tournament?.progress?.playersLeft ?? 0)}`),
    dealt && stat("Yours by the deal", money(dealt, game.currency)),
  ];
  const hasDock = tournament ? game.entry?.tableId : table?.state !== "TABLE_STATE_CLOSED";
  return {
    back: href("events"),
    title: name(termsOf(tournament, table).name),
    subtitle: tableLine(table),
    figures: figures(tournament),
    stage: stage(game, scene, offers),
    dock:
      hasDock &&
      h(".controls", null, offerButtons(game, lookups), controls || wayIn(game, lookups)),
    panel: [details(tournament, table, own), game.story.view()],
    options: () => choosePreferences(["sound", "bigBlinds", "keys"], KEYS),
  };
}

/** @param {Game} game @param {Lookups["scene"]} scene @param {Lookups["offers"]} offers */
function stage(game, scene, offers) {
  const { tournament, entry } = game;
  const card = entryPlacard(game, offers) ?? dealPlacard(game);
  if (!scene?.table.tableSize || scene.table.state === "TABLE_STATE_CLOSED") {
    if (card) return [undefined, card];
    if (!tournament) {
      return placard("This table has closed", h("p.muted", null, "Everyone has been cashed out."));
    }
    const seat = entry?.seat ? `table ${entry.tableNumber}, seat ${entry.seat}` : "your seat";
    const why = halt(tournament, scene?.table);
    return why
      ? placard(`You are at ${seat}`, h("p.stack", null, why))
      : loading(`Going to ${seat}`);
  }
  const { settings } = scene.table;
  const maySit = settings && !game.seat && !game.now.seat && !game.now.purchase;
  const sit = (/** @type {number} */ seat) => sitDown(game, seat).catch(toastError);
  const look = {
    ...termsOf(tournament, scene.table),
    ownSeat: entry?.seat ?? game.seat?.seat,
    notice: halt(tournament, scene.table),
    sit: maySit ? sit : undefined,
  };
  return [felt(scene, look), card];
}
