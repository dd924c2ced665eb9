// How things stand for the player at this moment. The picture runs seconds behind, so that people
// can follow it. Whatever can be bought or agreed to goes by this instead.

import { Scene } from "../felt/scene.js";
import { Standing } from "./standing.js";

/** Fires "change" with every message. */
export class Present extends EventTarget {
  /** @type {v1.Entry | undefined} */
  entry;
  /** @type {v1.Progress | undefined} */
  progress;
  /** @type {v1.Deal | undefined} */
  deal;
  /** The level in which a deal was last seen to be proposed. Players get no second one in it. */
  dealLevel = 0;
  /** One that waits for approval. @type {v1.Purchase | undefined} */
  purchase;
  /** Goes up whenever the player's chips may have changed their rank, or what they may buy. */
  version = 0;
  snapshots = 0;
  #lastDecided = 0;
  /** In a tournament. @type {v1.Alternate | undefined} */
  #alternate;
  /** A standalone table. @type {Scene | undefined} */
  #room;
  #standing = new Standing();
  #playerId;

  /** @param {string} playerId */
  constructor(playerId) {
    super();
    this.#playerId = playerId;
  }

  /** The player's, at a standalone table. */
  get seat() {
    return this.#room?.table.seats.find(({ playerId }) => playerId === this.#playerId);
  }

  /** The player, while they wait for room. */
  get alternate() {
    return (this.#room?.table.alternates ?? [this.#alternate]).find(
      (each) => each?.playerId === this.#playerId && each.state === "ALTERNATE_STATE_WAITING",
    );
  }

  /** @param {v1.FollowResponse} message */
  receive({ snapshot, table, tournament, progress, purchase }) {
    if (snapshot) {
      this.entry = snapshot.entry;
      this.progress = snapshot.tournament?.progress;
      this.deal = snapshot.tournament?.deal;
      this.#alternate = snapshot.alternate;
      this.purchase = undefined;
      this.snapshots++;
      this.#room = snapshot.table?.settings && new Scene(snapshot.table);
    }
    this.progress = progress ?? this.progress;
    const events = table?.events ?? [];
    for (const event of events) this.#room?.apply(event);
    for (const {
      dealChanged,
      entryChanged,
      alternateChanged,
      settingsChanged,
    } of tournament?.events ?? []) {
      if (dealChanged && dealChanged.id !== this.deal?.id) {
        this.dealLevel = this.progress?.clock?.level ?? 0;
      }
      if (settingsChanged) this.version++;
      this.#alternate = alternateChanged ?? this.#alternate;
      this.deal = dealChanged ?? this.deal;
      if (entryChanged?.entry && !isEarlier(entryChanged.entry, this.entry)) {
        this.entry = entryChanged.entry;
      }
    }
    this.notePurchase(purchase);
    const touching = events.filter((event) => this.#touchesChips(event));
    if (snapshot || purchase || touching.length) this.version++;
    this.dispatchEvent(new Event("change"));
  }

  /** Word of one may come late. @param {v1.Purchase | undefined} purchase */
  notePurchase(purchase) {
    if (!purchase || Number(purchase.id) <= this.#lastDecided) return;
    const isWaiting = purchase.state === "PURCHASE_STATE_WAITING";
    this.purchase = isWaiting ? purchase : undefined;
    if (!isWaiting) this.#lastDecided = Number(purchase.id);
  }

  /** @param {v1.TableEvent} event */
  #touchesChips({ handEnded, handVoided, seatChanged, seatLeft, settingsChanged }) {
    if (handEnded) return this.#room ? this.seat?.dealtIn : this.#mattersInTournament(handEnded);
    return handVoided || settingsChanged || (seatChanged ?? seatLeft)?.playerId === this.#playerId;
  }

  /** @param {v1.HandEnded} hand */
  #mattersInTournament({ stacks }) {
    const { progress, entry } = this;
    const stack = Number(stacks.find(({ seat }) => seat === entry?.seat)?.stack ?? 0);
    const hasMoved = this.#standing.mayHaveMoved(stack, progress);
    return hasMoved || progress?.rebuysOpen || progress?.addOnOpen;
  }
}

/** A prize may reach an earlier entry after the player has entered again.
 * @param {v1.Entry} entry @param {v1.Entry | undefined} other */
export const isEarlier = (entry, other) => Number(entry.id) < Number(other?.id ?? 0);

/** Changes with each purchase. An offer holds for one occasion. @param {v1.Entry} [entry] */
export const occasionOf = (entry) => `${entry?.id} ${entry?.rebuys} ${entry?.addedOn}`;

/** Whether two accounts of an entry lead to the same offers.
 * @param {v1.Entry | undefined} one @param {v1.Entry | undefined} other */
export const agree = (one, other) =>
  one?.state === other?.state && occasionOf(one) === occasionOf(other);
