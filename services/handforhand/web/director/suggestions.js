// The stack and the kind of ante that come with a preset or a sheet. What the director chose wins.

import { button } from "../staff/layout.js";
import { h } from "../ui/dom.js";
import { chips, parseAmount } from "../ui/format.js";
import { ANTE, STACK } from "./terms.js";

/** @import { Form } from "./form.js" */
/** @import { Source } from "./structure.js" */

/** @param {string | undefined} anteKind */
const payerOf = (anteKind) => (anteKind === "ANTE_KIND_EACH" ? "each player" : "the big blind");

/**
 * @param {Form} form
 * @param {Source | undefined} source
 * @param {Pick<Source, "startingStack" | "anteKind">} usual for what the source does not say
 */
export function suggest(form, source, usual) {
  form.suggest({
    startingStack: source?.startingStack ?? usual.startingStack,
    rules: { anteKind: source?.anteKind ?? usual.anteKind },
  });
}

/** Nothing if they agree. @param {Source | undefined} source @param {string | undefined} anteKind */
export const anteConflict = (source, anteKind) =>
  source?.anteKind &&
  source.anteKind !== anteKind &&
  `The ${source.kind}’s ante is paid by ${payerOf(source.anteKind)}, but in this event ${payerOf(anteKind)} pays it.`;

/**
 * Says what was taken from a sheet, and where the form differs from the source.
 * @param {Form} form
 * @param {Source | undefined} source
 * @param {(path: string) => void} yieldTo lets the source have a field
 */
export function remarksOn(form, source, yieldTo) {
  if (!source) return undefined;
  const { kind, startingStack, anteKind } = source;
  const stack = parseAmount(form.text(STACK.path) || String(STACK.blank));
  const stackConflict =
    startingStack &&
    stack &&
    stack !== startingStack &&
    `The ${kind} starts with ${chips(startingStack)} chips, but this event starts with ${chips(stack)}.`;
  const conflicts = [
    { path: STACK.path, what: "stack", text: stackConflict },
    { path: ANTE.path, what: "ante", text: anteConflict(source, form.text(ANTE.path)) },
  ].filter(({ text }) => text);
  const taken = [
    startingStack && stack === startingStack && `the starting stack is ${chips(stack)}`,
    anteKind === form.text(ANTE.path) && `${payerOf(anteKind)} pays the ante`,
  ].filter(Boolean);
  return [
    kind === "sheet" &&
      taken.length > 0 &&
      h("p.muted", null, `As the sheet has it, ${taken.join(" and ")}.`),
    conflicts.map(({ path, what, text }) =>
      h(
        "p.notice.warn.row",
        { key: path, role: "status" },
        h("span", null, text),
        button(`Use the ${kind}’s ${what}`, () => yieldTo(path), "small"),
      ),
    ),
  ];
}
