import { mayDirect } from "../api/session.js";
import { busyButton } from "../ui/busy.js";
import { voidHand } from "./commands.js";

const MENDED_BY_VOIDING = ["CONCERN_KIND_TABLE_STOPPED", "CONCERN_KIND_TABLE_STUCK"];

/** The command that mends a concern, if one does.
 * @param {import("../staff/reading.js").Readings} readings @param {v1.Concern} concern */
export const remedyFor = (readings, concern) =>
  mayDirect() &&
  concern.handId &&
  MENDED_BY_VOIDING.includes(concern.kind) &&
  busyButton("Void its hand", () => voidHand(readings, async () => concern), "small");
