// CSV in which text stays text. It marks cells as the command line's exports do.

import { language } from "../words/t.js";
import { download } from "./download.js";

/** @typedef {(string | number | undefined)[][]} Rows */

const A_VALUE_IN_LETTERS =
  /^(true|false|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[^\p{L}\d]*\d\P{L}*)\s*$/iu;
// Where a semicolon separates the columns, a spreadsheet cuts a cell there even inside its quotes.
const A_FORMULA_WITHIN = /;(?=[\s"]*[-+=@\uff0d\uff0b\uff1d\uff20])/g;

/** After an apostrophe, nothing is taken for a formula, a number or a date. @param {string} text */
function cell(text) {
  const isPlain = /^\p{L}/u.test(text) && !A_VALUE_IN_LETTERS.test(text);
  return `"${isPlain ? "" : "'"}${text.replace(A_FORMULA_WITHIN, ";'").replaceAll('"', '""')}"`;
}

/** Without the first mark, Excel does not read it as UTF-8. A French one takes a comma for the
 * decimal mark, and parts its columns with semicolons. @param {Rows} rows */
function csvOf(rows) {
  const [between, point] = language() === "fr" ? [";", ","] : [",", "."];
  /** @param {Rows[0][0]} value */
  const written = (value) =>
    typeof value === "number" ? String(value).replace(".", point) : value ? cell(value) : "";
  return `\uFEFF${rows.map((row) => `${row.map(written).join(between)}\r\n`).join("")}`;
}

/** @param {string} title names the file @param {Rows} rows */
export const saveCsv = (title, rows) =>
  download(`${title.replace(/[^\p{L}\p{N}]+/gu, "-")}.csv`, csvOf(rows), "text/csv");
