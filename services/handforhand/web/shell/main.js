import { crowding, isServerBusy } from "../api/busy.js";
import { isAbort } from "../api/errors.js";
import { session } from "../api/session.js";
import { connection, isConnected } from "../api/streams.js";
import { h, live } from "../ui/dom.js";
import { t } from "../words/t.js";
import { route } from "./router.js";

addEventListener("hashchange", () => {
  route();
  document.getElementById("main")?.focus({ preventScroll: true });
});
session.addEventListener("change", route);

function notice() {
  const trouble = isServerBusy() ? t("shell.busy") : !isConnected() && t("shell.reconnecting");
  return trouble && h("p", null, h("span.spinner"), trouble);
}
const redraw = live(/** @type {HTMLElement} */ (document.getElementById("connection")), notice);
connection.addEventListener("change", redraw);
crowding.addEventListener("change", redraw);

// Leaving a page aborts all that it was waiting for.
addEventListener("unhandledrejection", (event) => {
  if (isAbort(event.reason)) event.preventDefault();
});

route();
