// Join links: everyone's as a spreadsheet, or one player's to copy or to replace.

import { call, command } from "../api/calls.js";
import { button } from "../staff/layout.js";
import { batches } from "../staff/paging.js";
import { ask } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { download } from "../ui/download.js";
import { dateAndTime, plural } from "../ui/format.js";
import { field, name } from "../ui/parts.js";
import { toast } from "../ui/toast.js";
import { csvOf } from "./spreadsheet.js";

/** @param {string} title names the file @param {v1.Player[]} roster */
export async function exportLinks(title, roster) {
  if (!roster.length) throw new Error("nobody has entered yet");
  const rows = [["player_id", "display_name", "link"]];
  for (const players of batches(roster, 500)) {
    const { links } = await call("AuthService/IssueJoinLinks", { players });
    rows.push(...links.map((link) => [link.playerId, link.displayName, link.url]));
  }
  const file = `${title.replace(/[^\p{L}\p{N}]+/gu, "-")}-links.csv`;
  download(file, csvOf(rows), "text/csv");
  toast(`Saved ${plural(roster.length, "link")}. Send each player only their own.`, "good");
}

/** @param {v1.Player} player */
export async function showLink({ playerId, displayName }) {
  let [link] = (await call("AuthService/IssueJoinLinks", { players: [{ playerId, displayName }] }))
    .links;
  /** @type {HTMLInputElement} */
  let box;

  async function copy() {
    box.select();
    try {
      await navigator.clipboard.writeText(link.url);
      copied.replaceChildren("Copied.");
    } catch {
      // A page served over plain HTTP has no clipboard.
      copied.replaceChildren("It is selected: copy it.");
    }
  }

  function reissue() {
    return ask({
      title: "Reissue the link?",
      body: h(
        "p",
        null,
        "The link that ",
        name(displayName),
        " has stops working at once, on every device and in every event.",
      ),
      confirm: "Reissue",
      danger: true,
      async submit() {
        link = (await command("AuthService/ReissueJoinLink", { playerId })).link ?? link;
        copied.replaceChildren("This is the new link.");
      },
    });
  }

  const copied = Object.assign(document.createElement("small"), { role: "status" });
  /** @param {HTMLInputElement} element */
  const ref = (element) => {
    box = element;
  };
  await ask({
    title: "Join link",
    body: (redraw) => [
      h(
        "p",
        null,
        "Whoever opens this plays as ",
        h("b", null, name(displayName)),
        ", in any event. The newest device takes the seat.",
      ),
      field(
        "Link",
        h("input", { readonly: true, value: link.url, ref }),
        `It works until ${dateAndTime(link.expireTime ?? "")}.`,
      ),
      h(
        ".row",
        null,
        button("Copy", copy, "primary"),
        button("Reissue…", () => reissue().then(redraw)),
        copied,
      ),
    ],
  });
}
