// Who is signed in. Each tab keeps its own token, so a director can try a player's link beside
// their own page. A new tab starts with the token that was last signed in with, but a director's
// gives way to no lesser one.

import { forget, recall, remember } from "../ui/storage.js";

/** Fires "change" on signing in and out. */
export const session = new EventTarget();

let current = recall("token", "tab") ?? recall("token") ?? "";
let notice = "";
/** @type {v1.GetCallerResponse | undefined} */
let caller;
remember("token", current, "tab");

export const token = () => current;

/** Why the last token stopped working, if it did. */
export const signOutNotice = () => notice;

/** Whose the token is. The router has asked the server before any page opens. */
export const identity = () => caller;

/** @param {v1.GetCallerResponse} who */
export function identify(who) {
  caller = who;
}

export const isPlayer = () => identity()?.role === "ROLE_PLAYER";
export const isOperator = () => identity()?.role === "ROLE_OPERATOR";
export const mayDirect = () => isOperator() || identity()?.role === "ROLE_DIRECTOR";

/** @param {string} text a token */
export function signIn(text) {
  [current, notice, caller] = [text, "", undefined];
  remember("token", text, "tab");
  if (standingOf(text) >= standingOf(recall("token"))) remember("token", text);
  session.dispatchEvent(new Event("change"));
}

/** By what a token says of itself, unchecked: the server decides what it may do.
 * @param {string | undefined} text */
function standingOf(text = "") {
  try {
    const claims = text.split(".")[1].replaceAll("-", "+").replaceAll("_", "/");
    const { role, exp } = JSON.parse(atob(claims));
    return exp * 1000 > Date.now() ? 2 + ["ROLE_DIRECTOR", "ROLE_OPERATOR"].indexOf(role) : 0;
  } catch {
    return 0;
  }
}

/** @param {string} [why] shown on the sign-in page */
export function signOut(why = "") {
  if (recall("token") === current) forget("token");
  [current, notice, caller] = ["", why, undefined];
  remember("token", "", "tab");
  session.dispatchEvent(new Event("change"));
}
