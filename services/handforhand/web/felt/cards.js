// Playing cards. Each suit has a colour of its own, and its shape is drawn large.

import { h } from "../ui/dom.js";
import { cardName } from "./names.js";

/** Each fills a square of 20. @type {Record<string, string>} */
const SUITS = {
  s: "M10 0C7 4.5 1 7.5 1 12.2a4.2 4.2 0 0 0 7.9 2C8.7 16.7 8 18.5 6.5 20h7c-1.5-1.5-2.2-3.3-2.4-5.8a4.2 4.2 0 0 0 7.9-2C19 7.5 13 4.5 10 0z",
  h: "M10 19.5C7 14.5.5 11 .5 5.9A4.9 4.9 0 0 1 10 4.3a4.9 4.9 0 0 1 9.5 1.6C19.5 11 13 14.5 10 19.5z",
  d: "M10 0q3.5 5.5 8 10-4.5 4.5-8 10-3.5-5.5-8-10 4.5-4.5 8-10z",
  c: "M10 0a4.3 4.3 0 0 0-2.6 7.7l1.3 2.2-1.5-.8A4.3 4.3 0 1 0 8.2 14l1-1.5c0 3.5-.9 5.8-2.7 7.5h7c-1.8-1.7-2.7-4-2.7-7.5l1 1.5a4.3 4.3 0 1 0 1-4.9l-1.5.8 1.3-2.2A4.3 4.3 0 0 0 10 0z",
};

/** @param {string} card */
const rankOf = (card) => card[0].replace("T", "10");

/** @param {string} card such as "As" @param {boolean} [isDim] */
export const face = (card, isDim = false) =>
  h(
    "svg.card",
    {
      key: card,
      class: [`suit-${card[1]}`, isDim && "dim"],
      viewBox: "0 0 50 70",
      role: "img",
      "aria-label": cardName(card),
    },
    h("rect", { width: 50, height: 70, rx: 5.5 }),
    h("text", { x: card[0] === "T" ? 2 : 5, y: 25 }, rankOf(card)),
    h("path.pip", { d: SUITS[card[1]], transform: "translate(5 30) scale(.68)" }),
    h("path.emblem", { d: SUITS[card[1]], transform: "translate(19.5 38.5) scale(1.35)" }),
  );

export const back = () =>
  h(
    "svg.card.back",
    { viewBox: "0 0 50 70", "aria-hidden": true },
    h("rect", { width: 50, height: 70, rx: 5.5 }),
    h("rect.inlay", { x: 3.5, y: 3.5, width: 43, height: 63, rx: 3 }),
    h("path", { d: "M25 13 39 35 25 57 11 35zM25 24l7 11-7 11-7-11z" }),
  );

/** Cards in a line of text. @param {string[]} cards */
export const inline = (cards) =>
  cards.map((card) =>
    h(
      "span.inline-card",
      { class: `suit-${card[1]}`, role: "img", "aria-label": cardName(card) },
      rankOf(card),
      h("svg", { viewBox: "0 0 20 20", "aria-hidden": true }, h("path", { d: SUITS[card[1]] })),
    ),
  );
