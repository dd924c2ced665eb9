// #/director/edit/ID for a tournament or a recurrence, and #/director/edit/ID/DATE for one date.

import { call, command } from "../api/calls.js";
import { ApiError, explain } from "../api/errors.js";
import { allSeries } from "../series/lists.js";
import { redirect } from "../shell/links.js";
import { pagesOf } from "../staff/paging.js";
import { known } from "../staff/words.js";
import { name } from "../ui/parts.js";
import { toast } from "../ui/toast.js";
import { changesView, maskOf, pathsChanged } from "./changes.js";
import { latest } from "./direct.js";
import { openEditor } from "./editor.js";
import { effectView } from "./effect.js";
import { Form } from "./form.js";
import { FLAG } from "./kinds.js";
import { giveOrder } from "./order.js";
import { readRecurrence } from "./recurrences.js";
import { BOUNDS, dayOf, patternOf, seasonTerm, valuesOfPattern, whenTerms } from "./schedule.js";
import { term } from "./terms.js";

/** @import { Page } from "../shell/router.js" */

/** @param {Page} page @param {string} id @param {string} [date] */
export function openEdit(page, id, date) {
  if (date) return editDate(page, id, date);
  return id.startsWith("w") ? editRecurrence(page, id) : editTournament(page, id);
}

/** @param {Page} page @param {string} tournamentId */
async function editTournament(page, tournamentId) {
  const { signal } = page;
  const found = await call("TournamentService/GetTournament", { tournamentId }, { signal });
  const { settings, progress } = known(found.tournament);
  const back = ["director", tournamentId];
  return openEditor(page, {
    name: `edit.${tournamentId}`,
    title: "Edit the tournament",
    about: [name(settings.name), ". What is no longer fair to change is greyed."],
    confirm: "Save changes",
    back,
    original: settings,
    isEdit: true,
    fixed: found.fixedSettings,
    entries: progress.entries,
    async submit({ settings, paths, form, readings, wording }) {
      const isDone = await giveOrder(readings, "DirectorService/UpdateTournament", {
        title: "Change the tournament",
        about: "Those who have entered are told.",
        confirm: "Change it",
        done: "The tournament is changed.",
        request: () => ({ tournamentId, settings, updateMask: maskOf(paths) }),
        wording: () => wording,
        show: async ({ effect }) => [
          changesView(form, paths),
          effectView(effect, await latest(tournamentId)),
        ],
      });
      return isDone && back;
    },
  });
}

/** @param {Page} page @param {string} recurrenceId */
async function editRecurrence(page, recurrenceId) {
  const [{ settings: was }, seasons] = await Promise.all([
    readRecurrence(recurrenceId, page.signal),
    allSeries(page.signal),
  ]);
  const more = new Form([
    ...whenTerms(was.schedule),
    seasonTerm(seasons),
    ...BOUNDS,
    term("has.keepOpenDates", "Leave the dates that are open as they are", FLAG),
  ]).fill(valuesOfPattern(was));
  const before = patternOf(more);
  const back = ["director", recurrenceId];
  return openEditor(page, {
    name: `edit.${recurrenceId}`,
    title: "Edit every date",
    about: [name(was.tournament.name), ". A date that has started stays as it is."],
    confirm: "Save changes",
    back,
    original: was.tournament,
    isEdit: true,
    hasNoStart: true,
    more,
    async submit({ settings: tournament, paths }) {
      const pattern = patternOf(more);
      const ofTerms = paths.map((path) => `tournament.${path}`);
      const { unchangedDates } = await command("RecurrenceService/UpdateRecurrence", {
        recurrenceId,
        settings: { ...pattern, tournament },
        updateMask: maskOf([...pathsChanged(before, pattern), ...ofTerms]),
        keepOpenDates: Boolean(more.text("has.keepOpenDates")),
      });
      toast("Saved.", "good");
      for (const { date, failure } of unchangedDates) {
        const { message = "", reason, metadata } = failure ?? {};
        const why = explain(new ApiError("", message, reason, metadata));
        toast(`${dayOf(date)} keeps its terms. ${why}`, "warn");
      }
      return back;
    },
  });
}

/** @param {Page} page @param {string} recurrenceId @param {string} date */
async function editDate(page, recurrenceId, date) {
  const { signal } = page;
  const [{ settings: usual }, pages] = await Promise.all([
    readRecurrence(recurrenceId, signal),
    pagesOf("RecurrenceService/ListDates", { recurrenceId }, { signal }),
  ]);
  const found = pages.flatMap(({ dates }) => dates).find((each) => each.date === date);
  if (!found) throw new ApiError("not_found", "that is not one of its dates");
  if (found.tournament) return redirect("director", "edit", found.tournament.id);
  const back = ["director", recurrenceId];
  return openEditor(page, {
    name: `edit.${recurrenceId}.${date}`,
    title: `Change ${dayOf(date)}`,
    about: [name(usual.tournament.name), ". The other dates stay as they are."],
    confirm: "Save changes",
    back,
    original: { ...(found.settings ?? usual.tournament), startTime: found.startTime },
    isEdit: true,
    async submit({ settings, paths }) {
      const request = { recurrenceId, date, settings, updateMask: maskOf(paths) };
      await command("RecurrenceService/UpdateDate", request, { occasion: date });
      toast("The date is changed.", "good");
      return back;
    },
  });
}
