// Which hands are worth a new look at the player's rank. In a large field most barely move it, and
// each look is a call. load/page.py keeps to the same rule.

const LARGE_FIELD = 1000;
const MOST_HANDS = 3;
/** Of the stack, since the last look. */
const TELLING_SHARE = 0.05;

export class Standing {
  #hands = 0;
  #stack = 0;

  /**
   * Takes each hand's end in turn.
   * @param {number} stack the player's, or 0 if they were not dealt in
   * @param {v1.Progress} [progress]
   */
  mayHaveMoved(stack, progress) {
    const isSlight = Math.abs(stack - this.#stack) < this.#stack * TELLING_SHARE;
    const isLarge = (progress?.playersLeft ?? 0) > LARGE_FIELD;
    if (++this.#hands < MOST_HANDS && isSlight && isLarge) return false;
    [this.#hands, this.#stack] = [0, stack];
    return true;
  }
}
