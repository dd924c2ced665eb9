// #/director/ID: running one tournament.

import { identity, isOperator } from "../api/session.js";
import { bySeverity, concernList, concernsOf, readAttention } from "../staff/attention.js";
import { linkButton, section } from "../staff/layout.js";
import { entriesOf, isOver } from "../staff/words.js";
import { log } from "../tournament/log.js";
import { heading, scoreboard } from "../tournament/scoreboard.js";
import { standings } from "../tournament/standings.js";
import { followTournament } from "../tournament/subject.js";
import { busyButton } from "../ui/busy.js";
import { h, live } from "../ui/dom.js";
import { toastError } from "../ui/toast.js";
import { commandsFor } from "./commands.js";
import { dealPanel } from "./deal.js";
import { droppedMoves } from "./dropped.js";
import { exportLinks } from "./links.js";
import { manage } from "./players.js";
import { purchases } from "./purchases.js";
import { playersOf } from "./registering.js";
import { remedyFor } from "./remedies.js";
import { addPlayers } from "./roster.js";

/** @param {import("../shell/router.js").Page} page @param {string} id */
export async function openDesk(page, id) {
  const redraw = live(page.root, view);
  const subject = await followTournament(page, id, redraw);
  const { readings } = subject;
  const attention = readAttention(readings);
  const parts = {
    scoreboard: scoreboard(subject),
    players: standings(subject, "Players", manageButton),
    purchases: purchases(subject),
    log: log(subject),
    droppedMoves: droppedMoves(subject),
  };
  redraw();

  /** @param {v1.Entry} entry */
  function manageButton({ playerId, displayName }) {
    const onclick = () => manage(subject, playerId).catch(toastError);
    return h(
      "button.button.small",
      { type: "button", "aria-label": `Manage ${displayName}`, onclick },
      "Manage",
    );
  }

  function roster() {
    const { progress, settings } = subject.tournament;
    const save = async () => exportLinks(settings.name, await playersOf(id));
    const about = isOperator()
      ? "A join link lasts across events. To reissue one, manage its player."
      : "A join link shows its player’s cards, so only the operator can export them.";
    return section(
      "Roster",
      false,
      h(
        ".row",
        null,
        progress.registrationOpen && busyButton("Add players", () => addPlayers(subject)),
        isOperator() && busyButton("Export join links", save),
      ),
      progress.full && h("p", null, `The event is full, at ${entriesOf(settings.maxEntries)}.`),
      h("small.muted", null, about),
    );
  }

  /** @returns {import("../ui/dom.js").Child} */
  function view() {
    const { tournament } = subject;
    const { grave, notices } = bySeverity(concernsOf(attention?.value, id));
    const commands = commandsFor(subject).map(({ label, give, look }) =>
      busyButton(label, give, look),
    );
    return [
      heading(
        tournament,
        linkButton("Overview", "tournament", id),
        !isOver(tournament) && linkButton("Wall clock", "clock", id),
        tournament.startTime && linkButton("Hands", "hands", id),
        !identity()?.eventId && linkButton("Clone", "director", "new", id),
      ),
      readings.notice(),
      concernList(grave, (concern) => remedyFor(readings, concern)),
      parts.scoreboard(),
      !isOver(tournament) && h("section.panel.commands", { "aria-label": "Commands" }, commands),
      parts.droppedMoves(),
      h(
        ".columns",
        null,
        h(
          ".stack",
          null,
          dealPanel(subject),
          !isOver(tournament) && parts.purchases(),
          parts.players(),
        ),
        h(".stack", null, roster(), concernList(notices), parts.log()),
      ),
    ];
  }
}
