// The bar above every page: where to go, the theme, and who is signed in.

import { identity, isPlayer, mayDirect, signOut } from "../api/session.js";
import { ask } from "../ui/dialog.js";
import { h, render } from "../ui/dom.js";
import { enumWords } from "../ui/format.js";
import { name } from "../ui/parts.js";
import { href } from "./links.js";
import { themeButton } from "./theme.js";

/** @param {string} current the name of the page that is open */
export function drawBar(current) {
  const who = identity();
  /** @param {string} page @param {string} label */
  const link = (page, label) =>
    h("a", { href: href(page), "aria-current": page === current ? "page" : undefined }, label);
  render(
    /** @type {HTMLElement} */ (document.getElementById("bar")),
    h(
      "a.brand",
      { href: href(), "aria-label": "handforhand" },
      h("img", { src: "icon.svg", alt: "", width: 26, height: 26 }),
      h("span", null, "handforhand"),
    ),
    h(
      "nav",
      { "aria-label": "Pages" },
      who && (isPlayer() ? link("events", "My events") : link("floor", "Floor")),
      mayDirect() && link("director", "Director"),
    ),
    themeButton(() => drawBar(current)),
    who?.tokenId
      ? h("button.button.quiet", { type: "button", onclick: () => offerSignOut(who) }, "Sign out")
      : h("a.button.quiet", { href: href("sign-in") }, "Sign in"),
  );
}

/** @param {v1.GetCallerResponse} who */
function offerSignOut(who) {
  const role = enumWords(who.role, "ROLE").toLowerCase();
  ask({
    title: "Sign out?",
    body: h(
      "p",
      null,
      ["You are signed in as ", name(who.displayName), ` (${role}). `],
      "You will need your link or token to come back.",
    ),
    confirm: "Sign out",
    submit: () => signOut(),
  });
}
