import { isAbort } from "../api/errors.js";
import { session } from "../api/session.js";
import { connection, isConnected } from "../api/streams.js";
import { h, render } from "../ui/dom.js";
import { route } from "./router.js";

addEventListener("hashchange", () => {
  route();
  document.getElementById("main")?.focus({ preventScroll: true });
});
session.addEventListener("change", route);

connection.addEventListener("change", () => {
  const notice = h("p", null, h("span.spinner"), "Connection lost. Reconnecting…");
  render(
    /** @type {HTMLElement} */ (document.getElementById("connection")),
    !isConnected() && notice,
  );
});

// Leaving a page aborts all that it was waiting for.
addEventListener("unhandledrejection", (event) => {
  if (isAbort(event.reason)) event.preventDefault();
});

route();
