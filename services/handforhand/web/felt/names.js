// What players call cards, hands and positions.

const RANKS = "23456789TJQKA";
const RANK_NAMES = "two three four five six seven eight nine ten jack queen king ace".split(" ");
/** @type {Record<string, string>} */
const SUIT_NAMES = { c: "clubs", d: "diamonds", h: "hearts", s: "spades" };

/** @param {number} rank from 0 */
const many = (rank) => `${RANK_NAMES[rank]}${RANK_NAMES[rank] === "six" ? "es" : "s"}`;

/** "As" is "ace of spades". @param {string} card */
export const cardName = (card) => `${RANK_NAMES[RANKS.indexOf(card[0])]} of ${SUIT_NAMES[card[1]]}`;

/**
 * "Full house, kings full of tens". Empty for a hand that was not shown.
 * @param {v1.HandCategory} category
 * @param {string[]} five
 */
export function handName(category, five) {
  const ranks = five.map((card) => RANKS.indexOf(card[0]));
  const count = (/** @type {number} */ rank) => ranks.filter((each) => each === rank).length;
  const [first, second] = [...new Set(ranks)].sort((a, b) => count(b) - count(a) || b - a);
  const [top, next] = [RANK_NAMES[first], RANK_NAMES[second]];
  const runsTo = top === "ace" && next === "five" ? next : top;
  switch (five.length ? category : "") {
    case "HAND_CATEGORY_STRAIGHT_FLUSH":
      return runsTo === "ace" ? "Royal flush" : `Straight flush, ${runsTo} high`;
    case "HAND_CATEGORY_FOUR_OF_A_KIND":
      return `Four of a kind, ${many(first)}`;
    case "HAND_CATEGORY_FULL_HOUSE":
      return `Full house, ${many(first)} full of ${many(second)}`;
    case "HAND_CATEGORY_FLUSH":
      return `Flush, ${top} high`;
    case "HAND_CATEGORY_STRAIGHT":
      return `Straight, ${runsTo} high`;
    case "HAND_CATEGORY_THREE_OF_A_KIND":
      return `Three of a kind, ${many(first)}`;
    case "HAND_CATEGORY_TWO_PAIR":
      return `Two pair, ${many(first)} and ${many(second)}`;
    case "HAND_CATEGORY_PAIR":
      return `Pair of ${many(first)}`;
    case "HAND_CATEGORY_HIGH_CARD":
      return `High card, ${top}`;
    default:
      return "";
  }
}

/**
 * With the kicker, if it took one: "Pair of aces, king kicker".
 * @param {{category: v1.HandCategory, bestFive: string[], kicker: string}} win
 */
export const winningHand = ({ category, bestFive, kicker }) =>
  handName(category, bestFive) + (kicker ? `, ${RANK_NAMES[RANKS.indexOf(kicker[0])]} kicker` : "");

/** @type {Partial<Record<v1.Position, [string, string]>>} */
const POSITIONS = {
  POSITION_BUTTON: ["BTN", "Button"],
  POSITION_SMALL_BLIND: ["SB", "Small blind"],
  POSITION_BIG_BLIND: ["BB", "Big blind"],
  POSITION_UNDER_THE_GUN: ["UTG", "Under the gun"],
  POSITION_CUT_OFF: ["CO", "Cut-off"],
};
/** Counting back from the cut-off. @type {[string, string][]} */
const LATE = [
  ["HJ", "Hijack"],
  ["LJ", "Lojack"],
];

/**
 * Each position, short and in full. The API leaves those between UTG and the cut-off unnamed.
 * @param {v1.Table} table
 * @param {v1.Seat} seat
 * @returns {[string, string] | undefined}
 */
export function positionName({ seats, hand, tableSize }, seat) {
  if (!seat.dealtIn || !hand) return undefined;
  const named = POSITIONS[seat.position];
  if (named) return named;
  const turn = (/** @type {v1.Seat} */ each) =>
    (each.seat - hand.bigBlindSeat + tableSize) % tableSize;
  const between = seats.filter((each) => each.dealtIn && !POSITIONS[each.position]);
  const before = between.filter((each) => turn(each) < turn(seat)).length;
  const late = LATE[between.length - before - 1];
  return late ?? [`UTG+${before + 1}`, `Under the gun plus ${before + 1}`];
}
