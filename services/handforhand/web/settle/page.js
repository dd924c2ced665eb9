// #/settle/ID/ID…: who pays whom for those events together. A player sees their own part.

import { isPlayer } from "../api/session.js";
import { masthead } from "../staff/layout.js";
import { h, live } from "../ui/dom.js";
import { t } from "../words/t.js";
import { ownPanel } from "./own.js";
import { readSettlement } from "./reading.js";
import { balancesSection, paymentsSection } from "./whole.js";

/** @param {import("../shell/router.js").Page} page */
export async function open({ root, args, signal, setTitle }) {
  let settled = await readSettlement(args, signal);
  root.classList.add("staff");
  const redraw = live(root, () => {
    setTitle(t("settle.title"));
    if (isPlayer()) return ownPanel(settled);
    return [
      masthead(t("settle.title"), t("settle.share")),
      h(".columns", null, paymentsSection(settled, readAgain), balancesSection(settled)),
    ];
  });
  async function readAgain() {
    settled = await readSettlement(args, signal);
    redraw();
  }
  redraw();
}
