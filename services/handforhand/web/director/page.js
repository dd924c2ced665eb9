// #/director, #/director/new, #/director/new/ID and #/director/ID.

import { ApiError } from "../api/errors.js";
import { mayDirect } from "../api/session.js";
import { openCreation } from "./create.js";
import { openDesk } from "./desk.js";
import { openHome } from "./home.js";

/** @param {import("../shell/router.js").Page} page */
export function open(page) {
  if (!mayDirect()) {
    throw new ApiError(
      "permission_denied",
      "this page is for directors. Sign in with a director’s token",
    );
  }
  const [first, second] = page.args;
  page.root.classList.add("staff");
  if (first === "new") return openCreation(page, second);
  return first ? openDesk(page, first) : openHome(page);
}
