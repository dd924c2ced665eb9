import { signIn, signOut, signOutNotice } from "../api/session.js";
import { h, render } from "../ui/dom.js";
import { field } from "../ui/parts.js";
import { href, partsOf } from "./links.js";

/** Signs in with the token from a link, or one that was pasted. @param {string} secret */
export function enter(secret) {
  if (/^[\w-]+\.[\w-]+\.[\w-]+$/.test(secret)) signIn(secret);
  else signOut("That is not a whole link or token. Copy all of it, and try again.");
}

/** @param {HTMLElement} root */
export function signInForm(root) {
  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    const form = new FormData(/** @type {HTMLFormElement} */ (event.target));
    const text = String(form.get("secret")).trim();
    const [, link] = text.split("#/join/");
    const [secret = "", ...onward] = link ? partsOf(link) : [text];
    if (onward.length || partsOf(location.hash)[0] === "sign-in") {
      history.replaceState(null, "", href(...onward));
    }
    enter(secret);
  }

  const input = { name: "secret", type: "password", required: true, autocomplete: "off" };
  render(
    root,
    h(
      "form.sign-in.panel.stack",
      { onsubmit, method: "post" },
      h("img", { src: "icon.svg", alt: "", width: 56, height: 56 }),
      h("h1", null, "Take your seat"),
      h("p.muted", null, "Open the link that you were sent, or paste it here."),
      signOutNotice() && h("p.notice.warn", { role: "alert" }, signOutNotice()),
      field("Link or token", h("input", input)),
      h("button.button.primary", null, "Sign in"),
      h(
        "small.muted",
        null,
        "Running the room? ",
        h("code", null, "handforhand token operator"),
        " prints your token.",
      ),
    ),
  );
}
