// The parts of the player's page.

import { dealAlarm, dealMark } from "../fairness/mark.js";
import { isChatClosed } from "../felt/chat.js";
import { details, figures, halt, tableLine, termsOf } from "../felt/event.js";
import { felt } from "../felt/felt.js";
import { placard } from "../felt/frame.js";
import { choosePreferences } from "../felt/preferences.js";
import { href } from "../shell/links.js";
import { h } from "../ui/dom.js";
import { money, ordinal } from "../ui/format.js";
import { name, stat } from "../ui/parts.js";
import { loading } from "../ui/states.js";
import { toastError } from "../ui/toast.js";
import { t } from "../words/t.js";
import { dealPlacard, struckShare } from "./deal.js";
import { entryPlacard, otherDeviceButton } from "./entry.js";
import { isSeated, offerButtons, wayIn } from "./offers.js";
import { isFull, sitDown } from "./standalone.js";
import { keys } from "./turn.js";

/** @import { Child } from "../ui/dom.js" */
/** @import { Game } from "./game.js" */
/** @import { Lookups } from "./lookups.js" */

/**
 * @param {Game} game
 * @param {Lookups} lookups
 * @param {import("../felt/chat.js").Chat} chat
 * @param {Child} controls for the turn, or for deciding in advance
 * @returns {import("../felt/frame.js").Parts}
 */
export function parts(game, lookups, chat, controls) {
  const { scene, offers } = lookups;
  const { tournament } = game;
  const table = scene?.table;
  const count = tournament?.progress?.playersLeft ?? 0;
  const rank = isSeated(game) ? Math.min(offers.entry?.rank ?? 0, count) : 0;
  const dealt = struckShare(game);
  const own = [
    rank > 0 && stat(t("play.rank"), t("play.placeOf", { place: ordinal(rank), count })),
    dealt && stat(t("play.byTheDeal"), money(dealt, game.currency)),
  ];
  const hasDock = tournament ? game.entry?.tableId : table?.state !== "TABLE_STATE_CLOSED";
  return {
    back: href("events"),
    title: name(termsOf(tournament, table).name),
    subtitle: tableLine(table),
    figures: figures(tournament),
    stage: [stage(game, lookups), dealMark(game.witness)],
    alarm: dealAlarm(game.witness),
    reader:
      game.seat || tournament ? { isClosed: isChatClosed(scene) } : { hint: t("chat.unheard") },
    dock:
      hasDock &&
      h(
        ".controls",
        null,
        offerButtons(game, lookups),
        penalty(game) || controls || wayIn(game, lookups),
      ),
    chat: hasDock ? chat : undefined,
    panel: [details(tournament, table, own), game.story.view()],
    options: () =>
      choosePreferences(
        ["sound", "whenSilent", "chat", "bigBlinds", "keys"],
        keys,
        otherDeviceButton,
      ),
  };
}

/** In place of the controls, but for a hand that was dealt before it was given. @param {Game} game */
function penalty({ entry, seat, scene, isAway }) {
  const count = entry?.penaltyHands ?? 0;
  const playsOn = scene?.liveHand && seat?.dealtIn && !seat.folded && !seat.penalised;
  if (!count || playsOn || isAway) return undefined;
  return h(
    "p.notice.warn",
    null,
    h("b", null, t("penalty.left", { count })),
    " · ",
    t("penalty.serving"),
  );
}

/** @param {Game} game @param {Lookups} lookups */
function stage(game, lookups) {
  const { scene } = lookups;
  const { tournament, entry } = game;
  const card = entryPlacard(game, lookups) ?? dealPlacard(game);
  if (!scene?.table.tableSize || scene.table.state === "TABLE_STATE_CLOSED") {
    if (card) return [undefined, card];
    if (!tournament) {
      return placard(t("room.closed"), h("p.muted", null, t("play.cashedOut")), lookups.aftermath);
    }
    const { tableNumber: table = 0, seat = 0 } = entry ?? {};
    const why = halt(tournament, scene?.table);
    return why
      ? placard(t(seat ? "play.at" : "play.atYourSeat", { table, seat }), h("p.stack", null, why))
      : loading(t(seat ? "play.goingTo" : "play.goingToYourSeat", { table, seat }));
  }
  const { settings } = scene.table;
  const maySit =
    settings && !game.seat && !game.now.seat && !game.now.purchase && !isFull(scene.table);
  const sit = (/** @type {number} */ seat) => sitDown(game, { seat }).catch(toastError);
  const look = {
    ...termsOf(tournament, scene.table),
    ownSeat: entry?.seat ?? game.seat?.seat,
    notice: halt(tournament, scene.table),
    sit: maySit ? sit : undefined,
  };
  return [felt(scene, look), card];
}
