// CSV in which every cell stays text. It marks cells as the command line's exports do.

const A_VALUE_IN_LETTERS =
  /^(true|false|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[^\p{L}\d]*\d\P{L}*)\s*$/iu;
// Where a semicolon separates the columns, a spreadsheet cuts a cell there even inside its quotes.
const A_FORMULA_WITHIN = /;(?=[\s"]*[-+=@\uff0d\uff0b\uff1d\uff20])/g;

/** After an apostrophe, nothing is taken for a formula, a number or a date. @param {string} text */
function cell(text) {
  const isPlain = /^\p{L}/u.test(text) && !A_VALUE_IN_LETTERS.test(text);
  return `"${isPlain ? "" : "'"}${text.replace(A_FORMULA_WITHIN, ";'").replaceAll('"', '""')}"`;
}

/** Without the first mark, Excel does not read it as UTF-8. @param {string[][]} rows */
export const csvOf = (rows) =>
  `\uFEFF${rows.map((row) => `${row.map(cell).join(",")}\r\n`).join("")}`;
