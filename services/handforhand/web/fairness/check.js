// Checking one deal, as docs/play/fairness.md describes. Bytes are in base64, as in the API.

/** @typedef {"checked" | "uncut" | "unchecked" | "seed_left_out" | "failed"} Verdict */

const DECK = [...Array(52).keys()];
const CARD = /^[2-9TJQKA][cdhs]$/;

/** A browser withholds its hashes from a page that came over plain HTTP. */
export const canCheck = () => Boolean(crypto.subtle);

/** @param {Uint8Array} bytes */
const toBase64 = (bytes) => btoa(String.fromCharCode(...bytes));

export const newSeed = () => toBase64(crypto.getRandomValues(new Uint8Array(16)));

/** @param {number} tag @param {(string | number)[]} parts a number is one byte */
export async function digest(tag, ...parts) {
  const text = [tag, ...parts].map((part) =>
    typeof part === "number" ? String.fromCharCode(part) : atob(part),
  );
  const bytes = Uint8Array.from(text.join(""), (each) => each.charCodeAt(0));
  return toBase64(new Uint8Array(await crypto.subtle.digest("SHA-256", bytes)));
}

/** @param {v1.DealRecord} record @returns {Promise<Verdict>} */
export async function check(record) {
  const { promise, proof, own, seedAccepted } = record;
  if (!promise || !proof) return "unchecked";
  if (!(await holds(record, proof))) return "failed";
  const hasOwn = proof.contributions.some(({ seat, seed }) => seat === own?.seat && seed);
  return hasOwn ? "checked" : seedAccepted ? "seed_left_out" : "uncut";
}

/**
 * Empty if it is malformed: with parts of other lengths, one hash could stand for two decks.
 * @param {v1.GetDealProofResponse} proof
 */
export async function promiseOf({ leaves, contributions, openings }) {
  /** @param {string} part @param {number} size */
  const has = (part, size) => /^[A-Za-z0-9+/]+=*$/.test(part) && atob(part).length === size;
  const isWellFormed =
    leaves.length === DECK.length &&
    leaves.every((leaf) => has(leaf, 32)) &&
    contributions.every(
      ({ seat }, at) => seat > (contributions[at - 1]?.seat ?? 0) && seat <= 10,
    ) &&
    contributions.every(
      ({ commitment, seed }) => has(commitment, 32) && (!seed || has(seed, 16)),
    ) &&
    openings.every(
      ({ index, salt, card }) => DECK.includes(index) && has(salt, 16) && CARD.test(card),
    );
  if (!isWellFormed) return "";
  const parts = contributions.flatMap(({ seat, commitment }) => [seat, commitment]);
  return digest(3, await digest(1, ...leaves), ...parts);
}

/** @param {v1.DealRecord} record @param {v1.GetDealProofResponse} proof */
async function holds({ promise, promisedSeats, own, board, holdings }, proof) {
  const { leaves, contributions, openings } = proof;
  if ((await promiseOf(proof)) !== promise) return false;
  const revealed = contributions.filter(({ seed }) => seed);
  const seeds = revealed.flatMap(({ seat, seed }) => [seat, seed]);
  const cut = await digest(4, await digest(1, ...leaves), ...seeds);
  const ranks = await Promise.all(DECK.map(async (index) => atob(await digest(5, cut, index))));
  const order = [...DECK].sort((one, other) => (ranks[one] < ranks[other] ? -1 : 1));
  /** @param {string[]} cards @param {number} first the position of the first */
  const areAt = (cards, first) =>
    cards.every((card, n) => openings.some((o) => o.index === order[first + n] && o.card === card));
  const facts = await Promise.all([
    contributions.map(({ seat }) => seat).join() === promisedSeats.join(),
    !own || contributions.some((c) => c.seat === own.seat && c.commitment === own.commitment),
    ...revealed.map(async ({ seed, commitment }) => (await digest(2, seed)) === commitment),
    ...openings.map(async (o) => (await digest(0, o.salt, btoa(o.card))) === leaves[o.index]),
    new Set(openings.map(({ card }) => card)).size === openings.length,
    areAt(board, 0),
    ...holdings.map(({ seat, cards }) => areAt(cards, 3 + 2 * seat)),
  ]);
  return facts.every(Boolean);
}
