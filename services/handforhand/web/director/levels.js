// Editing the coming levels. The server puts them after whichever step is under way, so the form
// keeps up with the clock, and each level that it sends has the number that it showed.

import { call } from "../api/calls.js";
import { levelTable } from "../staff/levels.js";
import { known } from "../staff/words.js";
import { h } from "../ui/dom.js";
import { direct, latest } from "./direct.js";
import { Structure } from "./structure.js";
import { anteConflict } from "./suggestions.js";

/** @param {import("../tournament/subject.js").Subject} subject */
export async function editLevels(subject) {
  const [{ presets }, { settings, progress }] = await Promise.all([
    call("PlanningService/ListPresets", {}),
    latest(subject.id),
  ]);
  const structure = new Structure(presets, settings.steps, progress.clock);
  let moved = "";

  async function read() {
    const {
      settings,
      progress: { clock },
    } = await latest(subject.id);
    const { first } = structure;
    structure.follow(settings.steps, clock);
    if (clock && structure.first !== first) {
      const step = `${clock.onBreak ? "The break after level" : "Level"} ${clock.level}`;
      moved = `${step} has begun since you opened this, and stays as it is. Only what follows it is replaced.`;
    }
    return { steps: structure.read() };
  }

  const remarks = () =>
    [moved, anteConflict(structure.source, settings.rules?.anteKind)].map(
      (text) => text && h("p.notice.warn", { role: "status" }, text),
    );

  /** @param {v1.Effect | undefined} effect */
  function more(effect) {
    const {
      settings,
      progress: { clock },
    } = known(effect?.tournament);
    if ((clock?.step ?? -1) + 1 !== structure.first) {
      throw new Error("the clock has just moved on. Try again");
    }
    return [remarks(), levelTable(settings.steps, clock?.step)];
  }

  return direct(subject, "DirectorService/ReplaceSteps", {
    title: "Edit the coming levels",
    about: "These replace every level and break that has not begun.",
    confirm: "Replace the levels",
    done: "The levels are changed.",
    wide: true,
    form: {
      view: (redraw) => structure.view(redraw, remarks(), true),
      read,
      get wording() {
        return { labels: { add_on: "The add-on", ...structure.labels } };
      },
    },
    more,
  });
}
