// #/director: the tournaments to run, and those to clone.

import { identity, isOperator } from "../api/session.js";
import { href } from "../shell/links.js";
import { tournamentLists } from "../staff/events.js";
import { masthead } from "../staff/layout.js";
import { Readings } from "../staff/reading.js";
import { busyButton } from "../ui/busy.js";
import { h, live } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { linksForRoster } from "./roster.js";

/** @param {import("../shell/router.js").Page} page */
export function openHome({ root, signal, setTitle }) {
  setTitle("Director");
  const redraw = live(root, view);
  const readings = new Readings(signal, redraw);
  const mayCreate = !identity()?.eventId;
  const lists = tournamentLists(readings, "director", ({ id, settings }) => {
    const link = { href: href("director", "new", id), "aria-label": `Clone ${settings.name}` };
    return mayCreate && h("a.button.small", link, "Clone");
  });
  redraw();

  /** @returns {import("../ui/dom.js").Child} */
  function view() {
    return [
      masthead(
        "Director",
        "Open a tournament’s desk to run it, or clone one to hold it again.",
        isOperator() && busyButton("Join links for a roster", () => linksForRoster(signal)),
        mayCreate &&
          h("a.button.primary", { href: href("director", "new") }, icon("plus"), "New tournament"),
      ),
      readings.notice(),
      lists.open(),
      lists.ended(),
    ];
  }
}
