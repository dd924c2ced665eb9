// An event as a player sees it: their stream, at a pace that people can follow.

import { until } from "../api/time.js";
import { Witness } from "../fairness/witness.js";
import { noteAnnouncement } from "../felt/announcements.js";
import { Pace, pauseAfter } from "../felt/pace.js";
import { cue } from "../felt/preferences.js";
import { notDealtIn, Scene } from "../felt/scene.js";
import { Story, tellTableEdit } from "../felt/story.js";
import { h } from "../ui/dom.js";
import { recall, remember } from "../ui/storage.js";
import { toast } from "../ui/toast.js";
import { t } from "../words/t.js";
import { lineNews, news, noteRevision, purchaseNews, seatNews } from "./news.js";
import { isEarlier, Present } from "./present.js";
import { Showing } from "./showing.js";

/** A turn waits for the picture to catch up for a tenth of its time, and at most this long. */
const MOST_DELAY_MS = 1500;

const NOTHING_PENDING = {
  pendingChips: "0",
  leaving: false,
  leaveCause: /** @type {v1.LeaveCause} */ ("LEAVE_CAUSE_UNSPECIFIED"),
  owesBlind: false,
  owedLive: "0",
  owedDead: "0",
  willPost: false,
  penalised: false,
};

export class Game {
  isLoaded = false;
  /** @type {v1.Tournament | undefined} */
  tournament;
  /** @type {v1.Entry | undefined} */
  entry;
  /** The player's table. Unknown from a move until its next hand. @type {Scene | undefined} */
  scene;
  /** @type {v1.Prompt | undefined} */
  prompt;
  /** The entry and the seat each learn of this late in some cases, so the later word counts. */
  isAway = false;
  lastHandId = "";
  /** How much has happened at a table that is not known yet. */
  unseen = 0;
  story = new Story();
  showing = new Showing();
  #pace;

  /**
   * @param {string} eventId
   * @param {v1.GetCallerResponse} player
   * @param {AbortSignal} signal
   * @param {() => void} changed
   */
  constructor(eventId, player, signal, changed) {
    this.eventId = eventId;
    this.player = player;
    this.now = new Present(player.subject);
    this.witness = new Witness(eventId, player.subject, signal);
    this.#pace = new Pace(signal, changed);
  }

  /** The player's own seat. An earlier entry of theirs does not count. */
  get seat() {
    const isOwn = (/** @type {v1.Seat} */ seat) =>
      this.entry ? seat.entryId === this.entry.id : seat.playerId === this.player.subject;
    return this.scene?.table.seats.find(isOwn);
  }

  get currency() {
    return (this.tournament?.settings ?? this.scene?.table.settings)?.currency ?? "";
  }

  /** @param {v1.FollowResponse} message */
  receive(message) {
    const { snapshot, table, prompt } = message;
    this.now.receive(message);
    this.witness.receive(message);
    if (snapshot) this.#pace.add(() => this.#start(snapshot));
    for (const event of table?.events ?? []) {
      this.#pace.add(
        () => this.#atTable(event, message.holeCards),
        pauseAfter(event, table?.events),
      );
    }
    this.#pace.add(() => this.#finish(message));
    if (snapshot) this.#pace.hurry(0);
    else if (prompt)
      this.#pace.hurry(Math.min(MOST_DELAY_MS, until(prompt.timeBankStartTime) / 10));
  }

  /** Skips what is left of the animations, for someone who waits to see what they bought. */
  catchUp() {
    this.#pace.hurry(0);
  }

  /** @param {v1.Snapshot} snapshot */
  #start({ tournament, entry, table }) {
    Object.assign(this, { tournament, entry, prompt: undefined, isLoaded: true });
    this.scene = table?.tableSize ? new Scene(table) : undefined;
    const seat = this.scene?.liveHand || !entry ? this.seat : undefined;
    this.isAway = (seat ?? entry)?.away ?? false;
    if (this.scene && entry) showEntry(this.scene, entry);
    this.showing.start(this.scene, this.seat);
    if (tournament && noteRevision(tournament) && entry) {
      this.#tell(() => ({ text: t("news.editedMeanwhile"), tone: "info" }));
    }
    if (this.scene?.liveHand && seat?.dealtIn && !seat.folded && !seat.cards.length) {
      this.#tell(() => ({ text: t("news.cardsWithheld"), tone: "warn" }));
    }
    const announcement = tournament?.announcements.at(-1)?.text;
    if (announcement && announcement !== recall("announcement", "tab")) {
      this.#announce(announcement);
    }
  }

  /** @param {string} text */
  #announce(text) {
    remember("announcement", text, "tab");
    this.#tell(() => ({ text: t("news.announcement", { text }), tone: "info" }));
  }

  /** @param {v1.TableEvent} event @param {v1.HoleCards} [holeCards] of the same message */
  #atTable(event, holeCards) {
    if (event.handStarted) this.scene ??= new Scene(event.handStarted);
    if (!this.scene) {
      this.unseen++;
      return;
    }
    this.story.play(this.scene, event);
    if (event.handStarted && this.entry?.tableId === this.scene.table.id) {
      showEntry(this.scene, this.entry);
    }
    if (event.handStarted && holeCards) this.#hold(holeCards);
    const { seat } = this;
    if (this.scene.table.hand?.turn?.seat !== seat?.seat || !seat) this.prompt = undefined;
    const about = event.presenceChanged ?? event.seatChanged;
    if (seat && (event.handStarted || about?.seat === seat.seat)) this.isAway = seat.away;
    if (event.handEnded && seat?.dealtIn) this.lastHandId = event.handEnded.handId;
    if (event.handVoided) toast(t("news.voided"));
    this.showing.follow(event, seat);
    const { seatLeft, settingsChanged, alternateChanged } = event;
    if (settingsChanged?.paths.length) toast(tellTableEdit(settingsChanged), "info");
    if (alternateChanged?.playerId === this.player.subject) {
      this.#tell(() => lineNews(alternateChanged, "line.seated"));
    }
    if (seatLeft?.playerId === this.player.subject) {
      this.isAway = false;
      if (!this.tournament) this.#tell(() => seatNews(seatLeft, this.currency));
    }
  }

  /** @param {v1.HoleCards} holeCards */
  #hold({ handId, cards }) {
    const { seat } = this;
    if (seat?.dealtIn && this.scene?.table.hand?.id === handId) seat.cards = cards;
  }

  /** @param {v1.FollowResponse} message */
  #finish({ tournament, progress, holeCards, prompt, purchase }) {
    if (this.tournament && progress) this.tournament.progress = progress;
    for (const event of tournament?.events ?? []) {
      noteAnnouncement(this.tournament, event, tournament?.time);
      if (event.announcement) this.#announce(event.announcement);
      if (this.tournament && event.dealChanged) this.tournament.deal = event.dealChanged;
      if (this.tournament && event.settingsChanged) {
        this.tournament.settings = event.settingsChanged.settings;
        this.tournament.revision++;
        noteRevision(this.tournament);
      }
      if (event.entryChanged?.entry)
        this.#enter(event.entryChanged.entry, event.entryChanged.change);
      this.#tell(() => news(event, this));
    }
    if (holeCards) this.#hold(holeCards);
    if (prompt) this.prompt = prompt;
    if (purchase) this.#tell(() => purchaseNews(purchase));
  }

  /** @param {v1.Entry} entry @param {v1.EntryChange} change */
  #enter(entry, change) {
    if (isEarlier(entry, this.entry)) return;
    if (change === "ENTRY_CHANGE_PRESENCE" || entry.id !== this.entry?.id) this.isAway = entry.away;
    this.entry = entry;
    if (entry.tableId !== this.scene?.table.id) this.scene = this.prompt = undefined;
    const { seat } = this;
    if (seat && !this.scene?.liveHand) {
      seat.away = this.isAway;
      if (change === "ENTRY_CHANGE_CHIPS" && !Number(entry.pendingChips)) seat.stack = entry.stack;
    }
  }

  /** @param {() => import("./news.js").News | undefined} tell in the language of the moment */
  #tell(tell) {
    const told = tell();
    if (!told) return;
    this.story.add(() => h("span.notice", { class: told.tone }, tell()?.text));
    if (told.isCall) cue(523, 659, 784);
    if (!told.isMinor) toast(told.text, told.tone);
  }
}

/**
 * A table learns of a newcomer, or of chips that were bought, only with its next hand. This shows
 * the entry as it is until then.
 * @param {Scene} scene
 * @param {v1.Entry} entry
 */
export function showEntry(scene, entry) {
  const { id, seat, playerId, displayName, stack, away, bounty } = entry;
  const sitter = scene.seat(seat);
  if (!seat || (sitter && scene.liveHand)) return;
  if (sitter?.entryId === id) {
    sitter.stack = stack;
    return;
  }
  const own = { entryId: id, seat, playerId, displayName, stack, away, bounty, ...notDealtIn() };
  scene.apply({ seatChanged: { ...own, ...NOTHING_PENDING } });
}
