// What a player's stream does not say, asked for again whenever it may have changed.

import { call } from "../api/calls.js";
import { keepCurrent } from "../api/current.js";
import { Scene } from "../felt/scene.js";
import { showEntry } from "./game.js";

/** @import { Game } from "./game.js" */

export class Lookups {
  /** The player's rank, and what they may buy. @type {v1.GetEntryResponse | undefined} */
  #offers;
  /** @type {Scene | undefined} */
  #glimpse;
  #game;

  /** @param {Game} game @param {AbortSignal} signal */
  constructor(game, signal) {
    this.#game = game;
    const { eventId } = game;
    keepCurrent(
      signal,
      () => offersDependOn(game),
      async () => {
        this.#offers = await call(
          "TournamentService/GetEntry",
          { tournamentId: eventId },
          { signal },
        );
      },
    );
    const unknownTable = () => (game.scene ? "" : (game.entry?.tableId ?? ""));
    keepCurrent(
      signal,
      () => unknownTable() && `${unknownTable()} ${game.unseen}`,
      async () => {
        const { table } = await call(
          "TableService/GetTable",
          { tableId: unknownTable() },
          { signal },
        );
        this.#glimpse = table?.tableSize ? new Scene(table) : undefined;
        if (this.#glimpse && game.entry) showEntry(this.#glimpse, game.entry);
      },
    );
    const terms = () => game.tournament?.settings ?? game.scene?.table.settings;
    keepCurrent(
      signal,
      () => terms()?.timing?.approvalTime,
      async () => {
        const { purchases } = await call("LedgerService/ListPurchases", { eventId }, { signal });
        game.purchase ??= purchases[0];
      },
    );
  }

  /** Nothing while they are of an earlier state of the entry. */
  get offers() {
    const [known, current] = [this.#offers?.entry, this.#game.entry];
    return known?.id === current?.id && known?.state === current?.state ? this.#offers : undefined;
  }

  /** The player's table, also while they wait for their first hand at it. */
  get scene() {
    const { scene, entry } = this.#game;
    return scene ?? (this.#glimpse?.table.id === entry?.tableId ? this.#glimpse : undefined);
  }
}

/** @param {Game} game */
function offersDependOn({ entry, tournament, lastHandId, purchase }) {
  if (!entry || entry.state === "ENTRY_STATE_REFUNDED") return "";
  const { state, registrationOpen, rebuysOpen, addOnOpen, entries } = tournament?.progress ?? {};
  const windows = [state, registrationOpen, rebuysOpen, addOnOpen];
  return JSON.stringify([entry, lastHandId, purchase?.id, windows, entry.place && entries]);
}
