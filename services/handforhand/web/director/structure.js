// Choosing the levels: from a preset or a sheet, and then by hand.

import { call } from "../api/calls.js";
import { explain } from "../api/errors.js";
import { millis } from "../api/time.js";
import { warningList } from "../staff/layout.js";
import { timetable } from "../staff/levels.js";
import { h } from "../ui/dom.js";
import { chips, plural, span } from "../ui/format.js";
import { name } from "../ui/parts.js";
import { bytesOf, dropZone } from "./dropping.js";
import { Form } from "./form.js";
import { Grid } from "./grid.js";
import { length } from "./kinds.js";
import { term } from "./terms.js";

const LENGTH = term("duration", "Make every level last", length("m"), {
  blank: "As given",
});

export class Structure {
  /** The preset or the file that the levels came from. */
  source = "";
  /** @type {string[]} */
  #warnings = [];
  #problem = "";
  #form = new Form([LENGTH]);
  /** @type {File | undefined} One that could not be read, perhaps for want of a length. */
  #refused;
  #presets;
  #grid;

  /**
   * @param {v1.Preset[]} presets
   * @param {v1.Step[]} steps
   * @param {number} [levelsBefore] those already played, which a preset or a sheet skips
   */
  constructor(presets, steps, levelsBefore = 0) {
    this.#presets = presets;
    this.#grid = new Grid(levelsBefore);
    this.#grid.fill(steps);
  }

  /** Throws an error that names what cannot be read. */
  read() {
    // The levels from before must not pass for those of the sheet.
    if (this.#problem) throw new Error("the sheet was not read. Mend it, or choose a preset");
    const { duration } = this.#form.read();
    return this.#grid
      .read()
      .map((step) => (step.isBreak || !duration ? step : { ...step, duration }));
  }

  /** @param {(preset?: v1.Preset) => void} onChange @param {boolean} [isOpen] the grid, at first */
  view(onChange, isOpen = false) {
    /** @param {File} file */
    const take = (file) => this.#readSheet(file).then(() => onChange());
    const onLength = () => {
      onChange();
      if (this.#refused) take(this.#refused);
    };
    const onEdit = () => {
      [this.#problem, this.#refused] = ["", undefined];
      onChange();
    };
    const hint = "Or choose a file: CSV, Excel, text, Markdown or JSON";
    const isSheet = this.source && !this.#presets.some((preset) => preset.name === this.source);
    const count = plural(this.#grid.rows.filter((row) => !row.isBreak).length, "level");
    return [
      h(
        ".presets",
        { role: "group", "aria-label": "Presets" },
        this.#presets.map((preset) => this.#card(preset, onChange)),
      ),
      dropZone("Drop a structure sheet", hint, take),
      this.#problem
        ? h("p.notice.bad", { role: "alert" }, this.#problem)
        : isSheet &&
          h("p.notice.good", { role: "status" }, `Read ${count} from `, name(this.source)),
      warningList(this.#warnings),
      this.#form.view(onLength),
      h(
        "details",
        { open: isOpen },
        h("summary", null, "Edit level by level"),
        this.#grid.view(onEdit),
      ),
    ];
  }

  /** @param {v1.Preset} preset @param {(preset: v1.Preset) => void} onChange */
  #card(preset, onChange) {
    const onclick = () => {
      this.#take(preset.name, preset.steps, []);
      onChange(preset);
    };
    const isChosen = this.source === preset.name && !this.#problem;
    return h(
      "button.button",
      { type: "button", "aria-pressed": isChosen, onclick },
      h("b", null, preset.name),
      h("small", null, `${span(millis(preset.steps[0]?.duration))} levels`),
      h("small", null, `${chips(preset.startingStack)} chips`),
    );
  }

  /** @param {File} file */
  async #readSheet(file) {
    try {
      const content = btoa(
        Array.from(await bytesOf(file), (byte) => String.fromCharCode(byte)).join(""),
      );
      const request = { content, fileName: file.name, levelDuration: this.#form.read().duration };
      const { steps, warnings } = await call("PlanningService/ReadStructureSheet", request);
      this.#take(file.name, steps, warnings);
    } catch (error) {
      [this.#problem, this.#refused, this.#warnings] = [explain(error), file, []];
    }
  }

  /** @param {string} source @param {v1.Step[]} steps @param {string[]} warnings */
  #take(source, steps, warnings) {
    const played = this.#grid.levelsBefore;
    const next = timetable(steps).find(({ level }) => level > played)?.index ?? steps.length;
    this.#grid.fill(steps.slice(next));
    [this.source, this.#problem, this.#refused] = [source, "", undefined];
    this.#warnings = played ? [`It is taken from level ${played + 1} on.`, ...warnings] : warnings;
  }
}
