// How a tournament would be, kept up to date as its form is filled in.

import { call } from "../api/calls.js";
import { explain, worded } from "../api/errors.js";
import { dotted, nothing, section } from "../staff/layout.js";
import { levelTable } from "../staff/levels.js";
import { prizeTable } from "../staff/prizes.js";
import { formatOf, priceOf } from "../staff/words.js";
import { h } from "../ui/dom.js";
import { chips, money, plural } from "../ui/format.js";
import { stat } from "../ui/parts.js";
import { Form } from "./form.js";
import { COUNT } from "./kinds.js";
import { term } from "./terms.js";

const TYPING_MS = 300;

/**
 * @param {import("../staff/reading.js").Readings} readings
 * @param {() => v1.Draft<v1.TournamentSettings>} settings throws while they cannot be read
 * @param {() => import("../api/refusals.js").Wording} wording
 * @param {number} entries to suppose at first
 */
export function preview(readings, settings, wording, entries) {
  const field = new Form([term("entries", "With entries", COUNT, { required: true })]).fill({
    entries,
  });
  let typing = 0;
  const reading = readings.add(Infinity, async (signal) => {
    try {
      const given = settings();
      const entries = Math.max(2, Math.min(field.read().entries, given.maxEntries || Infinity));
      const request = { settings: given, entries };
      const reply = call("PlanningService/PreviewTournament", request, { signal });
      return { entries, plan: await worded(reply, wording()) };
    } catch (error) {
      return { problem: explain(error) };
    }
  });

  function refresh() {
    readings.redraw();
    clearTimeout(typing);
    typing = setTimeout(() => reading.refresh(), TYPING_MS);
  }

  const view = () =>
    section(
      "Preview",
      field.view(refresh),
      reading.show(({ plan, entries, problem }) =>
        plan ? planned(plan, entries) : h("p.notice.warn", { role: "status" }, problem),
      ),
    );
  return { view, refresh };
}

/** @param {v1.PreviewTournamentResponse} plan @param {number} entries */
function planned(plan, entries) {
  const settings = /** @type {v1.TournamentSettings} */ (plan.settings);
  const { currency, steps, startingStack } = settings;
  /** @param {string} amount @param {string} what */
  const sum = (amount, what) => Number(amount) > 0 && `${money(amount, currency)} ${what}`;
  const depth = Math.floor(Number(startingStack) / Number(steps[0]?.blinds?.bigBlind));
  const paid = plan.prizes.filter((band) => Number(band.amount));
  const extras = [
    sum(plan.overlay, "overlay"),
    sum(plan.bountyPool, "in bounties"),
    sum(plan.fees, "in fees"),
  ];
  return [
    h(
      "p.muted",
      null,
      dotted(formatOf(settings), priceOf(settings), plural(plan.tables, "table"), ...extras),
    ),
    h(
      "dl.stats",
      null,
      stat("Prize pool", money(plan.prizePool, currency)),
      stat("Places paid", `${chips(plan.paidPlaces)} of ${chips(entries)}`),
      stat("Starting depth", `${chips(depth)} BB`, `${chips(startingStack)} chips`),
    ),
    paid.length > 0
      ? prizeTable({ prizes: paid, seatsToWin: plan.seatsToWin }, currency)
      : nothing("With no buy-in or guarantee, there is no prize money."),
    levelTable(steps),
  ];
}
