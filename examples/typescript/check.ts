// Checking one deal against its promise. docs/play/fairness.md has the bytes.

import { createHash } from "node:crypto";
import type { DealRecord } from "./gen/handforhand/v1/deal_record_pb.js";
import type { GetDealProofResponse } from "./gen/handforhand/v1/play_service_pb.js";

const DECK = [...Array(52).keys()];

/** A number among the parts is one byte. */
export function digest(...parts: (number | Uint8Array)[]) {
  const bytes = parts.map((part) => (typeof part === "number" ? Uint8Array.of(part) : part));
  return createHash("sha256").update(Buffer.concat(bytes)).digest();
}

const same = (one: Uint8Array, other: Uint8Array) => Buffer.compare(one, other) === 0;

export function check(record: DealRecord) {
  const { promise, proof, own, seedAccepted } = record;
  if (!promise.length || !proof) return "unchecked";
  if (!isWellFormed(proof) || !holds(record, proof)) return "failed";
  if (proof.contributions.some(({ seat, seed }) => seat === own?.seat && seed.length)) return "checked";
  return seedAccepted ? "seed_left_out" : "uncut";
}

/** With parts of other lengths, one hash could stand for two decks. */
const isWellFormed = ({ leaves, contributions, openings }: GetDealProofResponse) =>
  leaves.length === DECK.length &&
  leaves.every((leaf) => leaf.length === 32) &&
  contributions.every(({ seat }, at) => seat > (contributions[at - 1]?.seat ?? 0) && seat <= 10) &&
  contributions.every((each) => each.commitment.length === 32 && [0, 16].includes(each.seed.length)) &&
  openings.every(({ index, salt }) => DECK.includes(index) && salt.length === 16) &&
  openings.every(({ card }) => /^[2-9TJQKA][cdhs]$/.test(card)) &&
  new Set(openings.map(({ card }) => card)).size === openings.length;

function holds(record: DealRecord, { leaves, contributions, openings }: GetDealProofResponse) {
  const { promise, promisedSeats, own, board, holdings } = record;
  const [seal, revealed] = [digest(1, ...leaves), contributions.filter(({ seed }) => seed.length)];
  const cut = digest(4, seal, ...revealed.flatMap(({ seat, seed }) => [seat, seed]));
  const ranks = DECK.map((index) => digest(5, cut, index));
  const order = [...DECK].sort((one, other) => Buffer.compare(ranks[one], ranks[other]));
  const areAt = (cards: string[], first: number) =>
    cards.every((card, n) => openings.some((o) => o.index === order[first + n] && o.card === card));
  return (
    same(promise, digest(3, seal, ...contributions.flatMap((c) => [c.seat, c.commitment]))) &&
    contributions.map(({ seat }) => seat).join() === promisedSeats.join() &&
    (!own || contributions.some((c) => c.seat === own.seat && same(c.commitment, own.commitment))) &&
    revealed.every(({ seed, commitment }) => same(digest(2, seed), commitment)) &&
    openings.every(({ index, salt, card }) => same(digest(0, salt, Buffer.from(card)), leaves[index])) &&
    areAt(board, 0) &&
    holdings.every(({ seat, cards }) => areAt(cards, 3 + 2 * seat))
  );
}
