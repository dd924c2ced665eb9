// The amounts that a raise control offers. All are totals for the street, within the legal range.

/**
 * @typedef {object} Spot
 * @property {number} min
 * @property {number} max
 * @property {number} toCall
 * @property {number} ownBet
 * @property {number} pot with this street's bets
 * @property {number} bigBlind
 * @property {boolean} isUnopened before the flop, with no raise yet
 */

/** @param {Spot} spot @returns {{label: string, amount: number, isLegal: boolean}[]} */
export function shortcuts({ min, max, toCall, ownBet, pot, bigBlind, isUnopened }) {
  // A pot-size raise calls first, and then adds all that is in the pot.
  const ofPot = (/** @type {number} */ share) => ownBet + toCall + share * (pot + toCall);
  const sizes = isUnopened
    ? { "2.5 BB": 2.5 * bigBlind, "3 BB": 3 * bigBlind }
    : { "½ pot": ofPot(1 / 2), "¾ pot": ofPot(3 / 4) };
  return Object.entries({ Min: min, ...sizes, Pot: ofPot(1), "All-in": max }).map(
    ([label, size]) => {
      const amount = Math.round(size);
      return { label, amount, isLegal: min <= amount && amount <= max };
    },
  );
}

/** The slider's stops: round numbers, closer together at the low end. @param {Spot} spot */
export function ladder({ min, max, bigBlind }) {
  const rungs = [];
  for (let amount = min; amount < max; ) {
    rungs.push(amount);
    let unit = Math.ceil(bigBlind / 2);
    for (let turn = 0; unit * 20 <= amount; turn++) unit *= turn % 2 ? 5 : 2;
    amount = (Math.floor(amount / unit) + 1) * unit;
  }
  return [...rungs, max];
}
