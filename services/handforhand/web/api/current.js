import { ApiError } from "./errors.js";
import { sleep } from "./time.js";

const CHECK_MS = 100;

/**
 * Asks for something again whenever what it depends on has changed. A failure leaves the last
 * answer standing: the page's stream is what tells of trouble.
 * @param {AbortSignal} signal
 * @param {() => string | undefined} version empty while there is nothing to ask
 * @param {() => Promise<void>} refresh
 * @param {number} [restMs] the least time between one answer and the next question
 */
export async function keepCurrent(signal, version, refresh, restMs = 300) {
  for (let known; ; await sleep(CHECK_MS, signal)) {
    const wanted = version();
    if (!wanted || wanted === known) continue;
    try {
      await refresh();
      known = wanted;
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (!error.isTransient) known = wanted;
    }
    await sleep(restMs, signal);
  }
}
