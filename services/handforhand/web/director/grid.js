// Levels and breaks, to be edited in place.

import { button, dataTable } from "../staff/layout.js";
import { h, typed } from "../ui/dom.js";
import { iconButton } from "../ui/icons.js";
import { readTerm } from "./form.js";
import { CHIPS, length } from "./kinds.js";

const CELLS = {
  smallBlind: { label: "Small blind", kind: CHIPS },
  bigBlind: { label: "Big blind", kind: CHIPS, required: true },
  ante: { label: "Ante", kind: CHIPS },
  duration: { label: "Length", kind: length("m"), required: true },
};

/** @typedef {keyof typeof CELLS} Cell */
/** @typedef {{isBreak: boolean} & Record<Cell, string>} Row */

/** @param {v1.Draft<v1.Step>} step @returns {Row} */
const rowOf = ({ blinds, duration, isBreak = false }) => ({
  isBreak,
  smallBlind: blinds?.smallBlind === undefined ? "" : CHIPS.write(blinds.smallBlind, ""),
  bigBlind: blinds?.bigBlind === undefined ? "" : CHIPS.write(blinds.bigBlind, ""),
  ante: Number(blinds?.ante) ? CHIPS.write(blinds?.ante, "") : "",
  duration: CELLS.duration.kind.write(duration, ""),
});

export class Grid {
  /** @type {Row[]} */
  rows = [];

  /** @param {number} levelsBefore how many levels come before the first row */
  constructor(levelsBefore) {
    this.levelsBefore = levelsBefore;
  }

  /** @param {v1.Step[]} steps */
  fill(steps) {
    this.rows = steps.map(rowOf);
  }

  /** Throws an error that names the first cell that cannot be read. @returns {v1.Draft<v1.Step>[]} */
  read() {
    if (!this.rows.length) throw new Error("there must be at least one level");
    return this.#numbered().map(({ row, title }) => {
      /** @param {Cell} cell @returns {any} */
      const read = (cell) => readTerm({ ...CELLS[cell], label: labelOf(title, cell) }, row[cell]);
      if (row.isBreak) return { isBreak: true, duration: read("duration") };
      const blinds = {
        smallBlind: read("smallBlind"),
        bigBlind: read("bigBlind"),
        ante: read("ante"),
      };
      return { blinds, duration: read("duration") };
    });
  }

  /** @param {() => void} onChange */
  view(onChange) {
    /** @param {number} index @param {number} dropped @param {Row[]} added */
    const splice = (index, dropped, ...added) => {
      this.rows.splice(index, dropped, ...added);
      onChange();
    };
    /** @typedef {{row: Row, index: number, level: number, title: string}} Line */
    /** @param {Cell} cell */
    const column = (cell) => ({
      title: CELLS[cell].label,
      cell(/** @type {Line} */ { row, title }) {
        /** @param {Event} event */
        const oninput = (event) => {
          row[cell] = typed(event);
          onChange();
        };
        const props = { value: row[cell], "aria-label": labelOf(title, cell), oninput };
        if (row.isBreak && cell !== "duration") return cell === "smallBlind" && "Break";
        return h("input", { ...CELLS[cell].kind.input, ...props });
      },
    });
    /** @param {Line} line */
    const tools = ({ row, index, title }) => [
      !row.isBreak &&
        iconButton("pause", `Add a break after ${title.toLowerCase()}`, {
          onclick: () => splice(index + 1, 0, rowOf({ isBreak: true, duration: "300s" })),
        }),
      iconButton("close", `Remove ${title.toLowerCase()}`, { onclick: () => splice(index, 1) }),
    ];
    const last = this.rows.findLast((row) => !row.isBreak) ?? rowOf({ duration: "720s" });
    return h(
      ".grid.stack",
      null,
      dataTable(
        "Levels to edit",
        [
          { title: "Level", cell: ({ row, level }) => !row.isBreak && level },
          .../** @type {Cell[]} */ (Object.keys(CELLS)).map(column),
          { title: "Changes", cell: tools, look: "tools" },
        ],
        this.#numbered(),
        ({ row }) => ({ class: row.isBreak && "rest" }),
      ),
      h(
        ".row",
        null,
        button("Add a level", () => splice(this.rows.length, 0, { ...last }), "small"),
      ),
    );
  }

  #numbered() {
    let level = this.levelsBefore;
    return this.rows.map((row, index) => {
      const title = row.isBreak ? `The break after level ${level}` : `Level ${++level}`;
      return { row, index, level, title };
    });
  }
}

/** @param {string} title @param {Cell} cell */
const labelOf = (title, cell) => `${title}, ${CELLS[cell].label.toLowerCase()}`;
