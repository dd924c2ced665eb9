import { call } from "../api/calls.js";
import { wasSettled } from "../felt/event.js";
import { dataTable, nothing, section } from "../staff/layout.js";
import { prizeTable } from "../staff/prizes.js";
import { isOver, isUnderWay } from "../staff/words.js";
import { h } from "../ui/dom.js";
import { chips, money } from "../ui/format.js";
import { badge, name } from "../ui/parts.js";

/** @import { Column } from "../staff/layout.js" */

/** @param {v1.Deal} deal @param {string} currency @param {Column<v1.DealShare>[]} more */
export function dealTable({ shares, leftToPlayFor }, currency, ...more) {
  return [
    dataTable(
      "Shares of the deal",
      [
        { title: "Player", cell: (share) => name(share.displayName), look: "main" },
        { title: "Stack", cell: (share) => chips(share.stack), look: "number minor" },
        { title: "Takes", cell: (share) => money(share.amount, currency), look: "number" },
        ...more,
      ],
      shares,
    ),
    Number(leftToPlayFor) > 0 &&
      h("p.muted", null, `${money(leftToPlayFor, currency)} is left to play for.`),
  ];
}

/** @param {import("./subject.js").Subject} subject */
export function payouts(subject) {
  const reading = subject.readings.add(4000, (signal) =>
    call("TournamentService/GetPrizes", { tournamentId: subject.id }, { signal }),
  );
  return () => {
    const { tournament } = subject;
    const { deal, progress, settings } = tournament;
    const isOpen = !isOver(tournament) && reading.value?.final === false;
    const isDealt = deal?.state === "DEAL_STATE_STRUCK";
    return section(
      "Payouts",
      isOpen ? badge("Provisional") : wasSettled(progress) && badge("Settled"),
      isDealt && [
        h("h3", null, "By a deal"),
        dealTable(isOver(tournament) ? { ...deal, leftToPlayFor: "0" } : deal, settings.currency),
        h("h3", null, isOver(tournament) ? "In all, by place" : "Besides the deal"),
      ],
      reading.show(({ prizes, seatsToWin, envelopes }) => {
        const paid = prizes.filter((band) => Number(band.amount));
        const isRefunded = progress.state === "TOURNAMENT_STATE_CANCELLED" && !wasSettled(progress);
        const nextOut = isUnderWay(tournament) ? progress.playersLeft : 0;
        return [
          paid.length > 0
            ? prizeTable({ prizes: paid, seatsToWin }, settings.currency, nextOut)
            : nothing(isRefunded ? "Every entry was refunded." : "There is no prize money."),
          envelopes.length > 0 && envelopeTable(envelopes, settings.currency),
        ];
      }),
    );
  };
}

/** @param {v1.EnvelopeBand[]} envelopes @param {string} currency */
const envelopeTable = (envelopes, currency) =>
  dataTable(
    "Mystery envelopes",
    [
      { title: "Mystery envelope", cell: (band) => money(band.amount, currency) },
      { title: "Left", cell: (band) => `${band.left} of ${band.count}`, look: "number" },
    ],
    envelopes,
  );
