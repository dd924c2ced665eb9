// Fields that fill in a request. What was typed is kept here, so it outlives the dialog.

import { h, typed } from "../ui/dom.js";
import { field } from "../ui/parts.js";
import { FLAG } from "./kinds.js";

/**
 * @typedef {object} Term
 * @property {string} path where it goes in the request, such as "timing.actionTime"
 * @property {string} label
 * @property {import("./kinds.js").Kind} kind
 * @property {string} [hint]
 * @property {string} [blank] what it means to leave it empty
 * @property {boolean} [required]
 * @property {boolean} [wide]
 * @property {(form: Form) => unknown} [when] otherwise it is neither shown nor read
 */

/**
 * Throws an error that names the field, if the text cannot be read. Gives nothing for no text.
 * @param {Pick<Term, "label" | "kind" | "required">} term
 * @param {string} text
 */
export function readTerm({ label, kind, required }, text, currency = "") {
  if (!text.trim()) {
    if (required) throw new Error(`${label}: this is needed`);
    return undefined;
  }
  const value = kind.read(text.trim(), currency);
  if (value === undefined)
    throw new Error(`${label}: “${text}” is not ${kind.expects?.(currency)}`);
  return value;
}

export class Form {
  /** @type {Map<string, string>} */
  texts = new Map();
  #currency;

  /** @param {Term[]} terms @param {string} [currency] unless the form has a field for it */
  constructor(terms, currency = "USD") {
    this.terms = terms;
    this.#currency = currency;
    for (const { path, kind } of terms) this.texts.set(path, kind.options?.[0]?.[0] ?? "");
  }

  get currency() {
    return this.text("currency").trim() || this.#currency;
  }

  /** @param {string} path */
  text(path) {
    return this.texts.get(path) ?? "";
  }

  /** @param {any} request shaped as `read` gives it */
  fill(request) {
    const currency = request.currency ?? this.currency;
    for (const { path, kind } of this.terms) {
      const value = path.split(".").reduce((part, key) => part?.[key], request);
      if (value !== undefined) this.texts.set(path, kind.write(value, currency));
    }
    return this;
  }

  /** Throws an error that names the first field that cannot be read. @returns {any} */
  read(terms = this.terms) {
    /** @type {Record<string, any>} */
    const request = {};
    for (const term of this.#shown(terms)) {
      const value = readTerm(term, this.text(term.path), this.currency);
      if (value === undefined) continue;
      const [key, inner] = term.path.split(".");
      request[key] = inner ? { ...request[key], [inner]: value } : value;
    }
    return request;
  }

  /** @param {() => void} onChange */
  view(onChange, terms = this.terms) {
    return h(
      ".fields",
      null,
      this.#shown(terms).map((term) =>
        h(
          "div",
          { key: term.path, class: (term.wide || term.kind === FLAG) && "wide" },
          this.#control(term, onChange),
        ),
      ),
    );
  }

  /** @param {Term[]} terms */
  #shown(terms) {
    return terms.filter(({ when }) => !when || when(this));
  }

  /** @param {Term} term @param {() => void} onChange */
  #control({ path, label, kind, hint, blank, required }, onChange) {
    const value = this.text(path);
    /** @param {Event} event */
    const oninput = (event) => {
      this.texts.set(path, kind === FLAG ? kind.write(!this.text(path), "") : typed(event));
      onChange();
    };
    if (kind === FLAG) {
      const box = h("input", { ...kind.input, checked: Boolean(value), oninput });
      return h("label.check", null, box, label);
    }
    const props = { value, required, oninput, "aria-label": label };
    const isBad = value.trim() !== "" && kind.read(value.trim(), this.currency) === undefined;
    const typing = { placeholder: blank, autocomplete: "off", "aria-invalid": isBad };
    const options = kind.options?.map(([value, words]) => h("option", { value }, words));
    return field(
      label,
      options ? h("select", props, options) : h("input", { ...kind.input, ...props, ...typing }),
      hint,
    );
  }
}
