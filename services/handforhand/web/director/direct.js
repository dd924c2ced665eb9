// A command to a tournament, whose preview is its effect.

import { call } from "../api/calls.js";
import { known } from "../staff/words.js";
import { effectView } from "./effect.js";
import { giveOrder } from "./order.js";

/** @import { Subject } from "../tournament/subject.js" */
/** @import { Child } from "../ui/dom.js" */
/** @typedef {Extract<keyof v1.Commands, `DirectorService/${string}`>} Method */
/**
 * @typedef {object} Inputs
 * @property {(redraw: () => void) => Child} view
 * @property {() => object} read may be a promise
 * @property {import("../api/refusals.js").Wording} wording
 */

/** As it is now, where the page's own may be a second behind. @param {string} tournamentId */
export const latest = async (tournamentId) =>
  known((await call("TournamentService/GetTournament", { tournamentId })).tournament);

/**
 * @param {Subject} subject
 * @param {Method} method
 * @param {{title: string, about: Child, confirm: string, done: string, danger?: boolean,
 *   wide?: boolean, form?: Inputs,
 *   more?: (effect: v1.Effect | undefined, request: any) => Child}} words
 * @param {object} [fixed] the part of the request that is not asked for
 */
export function direct({ id, readings, tournament }, method, { form, more, ...words }, fixed) {
  return giveOrder(readings, method, {
    ...words,
    inputs: form && ((redraw) => form.view(redraw)),
    wording: () => ({ labels: form?.wording.labels, currency: tournament.settings.currency }),
    request: async () => ({ tournamentId: id, ...fixed, ...(await form?.read()) }),
    show: async ({ effect }, request) => [
      more?.(effect, request),
      effectView(effect, await latest(id)),
    ],
  });
}
