// Choosing the levels: from a preset or a sheet, and then by hand.

import { call } from "../api/calls.js";
import { explain, worded } from "../api/errors.js";
import { millis } from "../api/time.js";
import { warningList } from "../staff/layout.js";
import { h } from "../ui/dom.js";
import { chips, plural, span } from "../ui/format.js";
import { name } from "../ui/parts.js";
import { contentOf, dropZone } from "./dropping.js";
import { Form } from "./form.js";
import { Grid, rowOf } from "./grid.js";
import { length } from "./kinds.js";
import { term } from "./terms.js";

/** @import { Row } from "./grid.js" */
/**
 * The preset or the sheet that the levels came from, and what it says beside them.
 * @typedef {object} Source
 * @property {"preset" | "sheet"} kind
 * @property {string} name
 * @property {string} [startingStack]
 * @property {v1.AnteKind} [anteKind]
 * @property {string[]} warnings
 */

/** @param {v1.Preset} preset @returns {Source} */
export const sourceOf = ({ name, startingStack }) => ({
  kind: "preset",
  name,
  startingStack,
  anteKind: "ANTE_KIND_BIG_BLIND",
  warnings: [],
});

export class Structure {
  /** @type {Source | undefined} */
  source;
  #problem = "";
  #grid = new Grid();
  #form = new Form([
    term("levelDuration", "Make every level last", length("m"), {
      blank: "As given",
      hint: () => this.#exceptions(),
    }),
  ]);
  /** @type {{file: File, isReading: boolean} | undefined} Kept if it fails: it may want a length. */
  #sheet;
  #presets;
  #clock;

  /**
   * @param {v1.Preset[]} presets
   * @param {v1.Step[]} steps all of the event's
   * @param {v1.Clock} [clock] what it has reached is not to be edited
   */
  constructor(presets, steps, clock) {
    this.#presets = presets;
    this.#clock = clock;
    this.#grid.rows = steps.slice(this.first).map(rowOf);
    this.#grid.levelsBefore = clock?.level ?? 0;
  }

  /** The index of the first step that is edited. */
  get first() {
    return (this.#clock?.step ?? -1) + 1;
  }

  get labels() {
    return this.#grid.labels(this.first);
  }

  /**
   * Makes the rows start after the step under way. Each level keeps its number and its edits.
   * @param {v1.Step[]} steps all of the event's
   * @param {v1.Clock | undefined} clock
   */
  follow(steps, clock) {
    const [was, grid] = [this.first, this.#grid];
    this.#clock = clock;
    if (this.first > was) grid.rows = after(clock, grid.rows, grid.levelsBefore);
    else grid.rows.unshift(...steps.slice(this.first, was).map(rowOf));
    grid.levelsBefore = clock?.level ?? 0;
  }

  /** Throws an error that names what cannot be read. */
  read() {
    // The levels from before must not pass for those of the sheet.
    if (this.#sheet?.isReading) throw new Error("the sheet is still being read");
    if (this.#problem) throw new Error("the sheet was not read. Mend it, or choose a preset");
    this.#form.read();
    return this.#grid.read();
  }

  save() {
    const problem = this.#sheet?.isReading
      ? "The sheet was not read. Drop it again."
      : this.#problem;
    return { source: this.source, problem, rows: this.#grid.rows, form: this.#form.save() };
  }

  /** @param {ReturnType<Structure["save"]>} saved */
  restore({ source, problem, rows, form }) {
    [this.source, this.#problem, this.#grid.rows] = [source, problem, rows];
    this.#form.restore(form);
    this.#grid.commonLength = this.#form.text("levelDuration").trim();
  }

  /**
   * @param {() => void} onChange
   * @param {import("../ui/dom.js").Child} remarks on what the source says beside the levels
   * @param {boolean} [isOpen] the grid, at first
   */
  view(onChange, remarks, isOpen = false) {
    /** @param {File} file */
    const take = (file) => {
      this.#readSheet(file).then(onChange);
      onChange();
    };
    const onLength = () => {
      this.#grid.commonLength = this.#form.text("levelDuration").trim();
      if (this.#sheet) take(this.#sheet.file);
      else onChange();
    };
    const onEdit = () => {
      [this.#problem, this.#sheet] = ["", undefined];
      onChange();
    };
    const hint = "Or choose a file: CSV, Excel, text, Markdown or JSON";
    return [
      h(
        ".presets",
        { role: "group", "aria-label": "Presets" },
        this.#presets.map((preset) => this.#card(preset, onChange)),
      ),
      dropZone("Drop a structure sheet", hint, take),
      this.#status(),
      !this.#problem && [warningList(this.source?.warnings ?? []), remarks],
      this.#form.view(onLength),
      h(
        "details",
        { open: isOpen },
        h("summary", null, "Edit level by level"),
        this.#grid.view(onEdit),
      ),
    ];
  }

  #status() {
    if (this.#problem) return h("p.notice.bad", { role: "alert" }, this.#problem);
    if (this.#sheet)
      return h("p.notice", { role: "status" }, "Reading ", name(this.#sheet.file.name), "…");
    if (this.source?.kind !== "sheet") return undefined;
    const count = plural(this.#grid.rows.filter((row) => !row.isBreak).length, "level");
    return h("p.notice.good", { role: "status" }, `Read ${count} from `, name(this.source.name));
  }

  #exceptions() {
    const { commonLength, exceptions } = this.#grid;
    if (!commonLength || !exceptions.length) return "";
    const levels = new Intl.ListFormat("en-GB").format(exceptions.map(String));
    return `But for level${exceptions.length > 1 ? "s" : ""} ${levels}, which you set below.`;
  }

  /** @param {v1.Preset} preset @param {() => void} onChange */
  #card(preset, onChange) {
    const onclick = () => {
      this.#take(sourceOf(preset), preset.steps);
      onChange();
    };
    const { source } = this;
    const isChosen = source?.kind === "preset" && source.name === preset.name && !this.#problem;
    return h(
      "button.button",
      { type: "button", "aria-pressed": isChosen, onclick },
      h("b", null, preset.name),
      h("small", null, `${span(millis(preset.steps[0]?.duration))} levels`),
      !this.#clock && h("small", null, `${chips(preset.startingStack)} chips`),
    );
  }

  /** A later choice wins over a reply that is still on its way. @param {File} file */
  async #readSheet(file) {
    const sheet = { file, isReading: true };
    this.#sheet = sheet;
    try {
      const request = { content: await contentOf(file), fileName: file.name, ...this.#form.read() };
      const reply = call("PlanningService/ReadStructureSheet", request);
      const { steps, warnings, startingStack, anteKind } = await worded(reply, this.#form.wording);
      const said = {
        startingStack: Number(startingStack) ? startingStack : undefined,
        anteKind: anteKind === "ANTE_KIND_UNSPECIFIED" ? undefined : anteKind,
      };
      if (this.#sheet === sheet)
        this.#take({ kind: "sheet", name: file.name, warnings, ...said }, steps);
    } catch (error) {
      if (this.#sheet === sheet) this.#problem = explain(error);
    }
    sheet.isReading = false;
  }

  /** @param {Source} source @param {v1.Step[]} steps */
  #take(source, steps) {
    const rows = after(this.#clock, steps.map(rowOf));
    const level = this.#clock?.level ?? 0;
    [this.#problem, this.#sheet] = ["", undefined];
    if (rows.every((row) => row.isBreak)) {
      this.#problem = `That ${source.kind} has no level after level ${level}.`;
      return;
    }
    const [coming] = this.#grid.rows;
    const keepsBreak = level > 0 && coming?.isBreak && !rows[0].isBreak;
    const notes = level ? [`It is taken from after level ${level}.`] : [];
    if (keepsBreak) notes.push("It has no break there, so the break that is coming is kept.");
    this.#grid.rows = keepsBreak ? [coming, ...rows] : rows;
    this.source = { ...source, warnings: [...notes, ...source.warnings] };
  }
}

/**
 * What follows the level or the break that a clock is in.
 * @param {v1.Clock | undefined} clock
 * @param {Row[]} rows
 * @param {number} levels how many come before the rows
 */
function after(clock, rows, levels = 0) {
  let passed = levels;
  return rows.filter(({ isBreak }) => {
    if (!isBreak) passed++;
    return !clock || passed > clock.level || (passed === clock.level && isBreak && !clock.onBreak);
  });
}
