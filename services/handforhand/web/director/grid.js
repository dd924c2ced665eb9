// Levels and breaks, to be edited in place.

import { button, dataTable } from "../staff/layout.js";
import { h, typed } from "../ui/dom.js";
import { iconButton } from "../ui/icons.js";
import { apiName, isUnreadable, readTerm } from "./form.js";
import { CHIPS, length } from "./kinds.js";

const CELLS = {
  smallBlind: { label: "Small blind", kind: CHIPS },
  bigBlind: { label: "Big blind", kind: CHIPS, required: true },
  ante: { label: "Ante", kind: CHIPS },
  duration: { label: "Length", kind: length("m"), required: true },
};

/** @typedef {keyof typeof CELLS} Cell */
/** A row `hasOwnLength` once that has been typed.
 * @typedef {{isBreak: boolean, hasOwnLength?: boolean} & Record<Cell, string>} Row */

/** @param {v1.Draft<v1.Step>} step @returns {Row} */
export const rowOf = ({ blinds, duration, isBreak = false }) => ({
  isBreak,
  smallBlind: blinds?.smallBlind === undefined ? "" : CHIPS.write(blinds.smallBlind, ""),
  bigBlind: blinds?.bigBlind === undefined ? "" : CHIPS.write(blinds.bigBlind, ""),
  ante: Number(blinds?.ante) ? CHIPS.write(blinds?.ante, "") : "",
  duration: CELLS.duration.kind.write(duration, ""),
});

export class Grid {
  /** @type {Row[]} */
  rows = [];

  /** How many levels come before the first row. */
  levelsBefore = 0;
  /** If not empty, the length of each level that has none of its own. */
  commonLength = "";

  /** The numbers of the levels that the common length leaves alone. */
  get exceptions() {
    return this.#numbered()
      .filter(({ row }) => !row.isBreak && row.hasOwnLength && row.duration !== this.commonLength)
      .map(({ level }) => level);
  }

  /** Its cells by the API's names. @param {number} first the index of its first row's step */
  labels(first) {
    const cells = /** @type {Cell[]} */ (Object.keys(CELLS));
    const named = this.#numbered().flatMap(({ index, title }) =>
      cells.map((cell) => [`steps[${first + index}].${apiName(cell)}`, labelOf(title, cell)]),
    );
    return { steps: "The levels", ...Object.fromEntries(named) };
  }

  /** Throws an error that names the first cell that cannot be read. @returns {v1.Draft<v1.Step>[]} */
  read() {
    if (!this.rows.length) throw new Error("there must be at least one level");
    return this.#numbered().map(({ row, title }) => {
      /** @param {Cell} cell @returns {any} */
      const read = (cell) =>
        readTerm({ ...CELLS[cell], label: labelOf(title, cell) }, this.#text(row, cell));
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
      cell: (/** @type {Line} */ { row, title }) => {
        /** @param {Event} event */
        const oninput = (event) => {
          row[cell] = typed(event);
          row.hasOwnLength ||= cell === "duration";
          onChange();
        };
        const value = this.#text(row, cell);
        const props = {
          value,
          "aria-label": labelOf(title, cell),
          "aria-invalid": isUnreadable(CELLS[cell].kind, value),
          "data-column": cell,
          enterkeyhint: "next",
          oninput,
          onkeydown: stepDown,
        };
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

  /** @param {Row} row @param {Cell} cell */
  #text(row, cell) {
    const isCommon = cell === "duration" && !row.isBreak && !row.hasOwnLength;
    return (isCommon && this.commonLength) || row[cell];
  }

  #numbered() {
    let level = this.levelsBefore;
    return this.rows.map((row, index) => {
      const title = row.isBreak ? `The break after level ${level}` : `Level ${++level}`;
      return { row, index, level, title };
    });
  }
}

/** Enter goes down the column, as in a spreadsheet, and sends no form. @param {KeyboardEvent} event */
function stepDown(event) {
  if (event.key !== "Enter") return;
  event.preventDefault();
  const box = /** @type {HTMLInputElement} */ (event.target);
  const boxes = [...(box.closest("table")?.querySelectorAll("input") ?? [])];
  const column = boxes.filter(({ dataset }) => dataset.column === box.dataset.column);
  const next = column[column.indexOf(box) + (event.shiftKey ? -1 : 1)];
  next?.focus();
  next?.select();
}

/** @param {string} title @param {Cell} cell */
const labelOf = (title, cell) => `${title}, ${CELLS[cell].label.toLowerCase()}`;
