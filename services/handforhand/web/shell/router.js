// Opens the page that the address names. A page is a folder with page.css, and page.js, which
// exports `open(page)`. What that throws is shown in the page's place.

import { call } from "../api/calls.js";
import { ApiError, isAbort } from "../api/errors.js";
import { reachableTournaments, recentTournaments } from "../api/lists.js";
import {
  identify,
  identity,
  isDueForRenewal,
  isPlayer,
  renew,
  signOutNotice,
  token,
  turnTo,
} from "../api/session.js";
import { sleep } from "../api/time.js";
import { h, live, render } from "../ui/dom.js";
import { empty, failed, loading } from "../ui/states.js";
import { speak, t } from "../words/t.js";
import { drawBar } from "./bar.js";
import { href, partsOf, redirect } from "./links.js";
import { enter, signInForm } from "./sign-in.js";
import { watchForCalls } from "./summons.js";

/**
 * @typedef {object} Page
 * @property {HTMLElement} root the page's own element, of class "page-FOLDER"
 * @property {string[]} args the parts of the address after the page's name
 * @property {AbortSignal} signal aborts when the page is left
 * @property {(title: string) => void} setTitle
 */

/** The folder for each first part of an address. */
const FOLDERS = new Map([
  ["floor", "floor"],
  ["tournament", "tournament"],
  ["director", "director"],
  ["events", "events"],
  ["play", "play"],
  ["table", "watch"],
  ["hand", "replayer"],
  ["hands", "hands"],
  ["review", "review"],
  ["broadcast", "broadcast"],
  ["clock", "clock"],
  ["player", "player"],
  ["series", "series"],
  ["settle", "settle"],
]);

/** These show a player's other events themselves. */
const TABLES = ["play", "watch"];

const RETRY_MS = 1500;

const main = /** @type {HTMLElement} */ (document.getElementById("main"));
/** @type {Map<string, Promise<unknown>>} */
const stylesheets = new Map();
let visit = new AbortController();
/** The open page's own title gives way to a call from a table. */
const titles = { own: "", call: "" };

/** @param {Partial<typeof titles>} changed @param {AbortSignal} signal the page's */
function retitle(changed, signal) {
  if (signal.aborted) return;
  const { own, call } = Object.assign(titles, changed);
  document.title = [call ? `● ${call}` : own, "handforhand"].filter(Boolean).join(" · ");
}

export async function route() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  const [name = "", ...args] = partsOf(location.hash);
  const root = document.createElement("div");
  const setTitle = (/** @type {string} */ own) => retitle({ own }, signal);
  retitle({ own: "", call: "" }, signal);
  speak(["director", "review"].includes(name) ? "en" : undefined);
  drawBar(name);
  render(root, loading());
  main.replaceChildren(root);
  scrollTo(0, 0);
  try {
    await show(name, { root, args, signal, setTitle });
  } catch (error) {
    if (signal.aborted || isAbort(error)) return;
    visit.abort();
    if (isOutOfDate(error)) return location.reload();
    const notice = document.createElement("div");
    const retry = error instanceof ApiError ? route : () => location.reload();
    live(notice, () => failed(error, retry))();
    main.replaceChildren(notice);
    if (!(error instanceof ApiError)) reportError(error);
  }
}

/** Whether the server was upgraded since this tab loaded. A tab that has only just loaded is not
 * told so, or it might reload for as long as old and new gateways serve side by side.
 * @param {unknown} error */
const isOutOfDate = (error) =>
  error instanceof Error && error.cause === "upgrade" && performance.now() > 10_000;

/** @param {string} name @param {Page} page */
async function show(name, page) {
  if (name === "join") {
    const [secret = "", ...onward] = page.args;
    history.replaceState(null, "", href(...onward));
    return enter(secret);
  }
  if (name === "invite") return openFolder("invite", page);
  if (name) turnTo(page.args[0]?.split("-")[0] ?? "");
  if (name === "sign-in" || !(await isAdmitted(page.signal))) return signInForm(page);
  if (!name) return redirect(...(await home(page.signal)));
  drawBar(name);
  const folder = FOLDERS.get(name);
  if (folder) return openFolder(folder, page);
  const start = () => h("a.button", { href: href() }, t("shell.toStart"));
  live(page.root, () => empty(t("shell.noSuchPage"), t("shell.checkAddress"), start()))();
}

/** @param {string} folder @param {Page} page */
async function openFolder(folder, page) {
  const parts = Promise.all([import(`../${folder}/page.js`), loadStyles(folder)]);
  const [module] = await parts.catch(async (error) => {
    if (!(await isReachable())) await reloadOnceReachable(page);
    throw error;
  });
  page.signal.throwIfAborted();
  page.root.className = `page page-${folder}`;
  if (!TABLES.includes(folder))
    watchForCalls(page.signal, (call) => retitle({ call }, page.signal));
  return module.open(page);
}

const isReachable = () =>
  fetch("icon.svg", { cache: "no-store" }).then(
    ({ ok }) => ok,
    () => false,
  );

/** A browser may never ask again for a module that failed to load. @param {Page} page */
async function reloadOnceReachable({ root, signal }) {
  live(root, () => loading(t("shell.waitingForServer")))();
  do await sleep(RETRY_MS, signal);
  while (!(await isReachable()));
  signal.throwIfAborted();
  location.reload();
  await new Promise(() => {}); // so that no failure shows meanwhile
}

/** Whether the token works, or the server lets anyone watch. @param {AbortSignal} signal */
async function isAdmitted(signal) {
  if (!token() && signOutNotice()) return false;
  try {
    identify(identity() ?? (await call("AuthService/GetCaller", {}, { signal })));
    if (isDueForRenewal())
      renew(token(), (await call("AuthService/RenewToken", {}, { signal })).token);
    return true;
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof ApiError && error.code === "unauthenticated") return false;
    throw error;
  }
}

/** Where this person starts. @param {AbortSignal} signal */
async function home(signal) {
  const { eventId, subject } = identity() ?? {};
  if (!eventId) {
    if (!isPlayer()) return ["floor"];
    const entered = await recentTournaments({ enteredBy: subject, openOnly: true }, signal);
    return entered.length === 1 ? ["play", entered[0].id] : ["events"];
  }
  if (eventId.startsWith("l")) return ["series", eventId];
  if (isPlayer()) return ["play", eventId];
  const { found } = await reachableTournaments({}, signal);
  return [found.some(({ id }) => id === eventId) ? "tournament" : "table", eventId];
}

/** @param {string} folder */
function loadStyles(folder) {
  if (!stylesheets.has(folder)) {
    const link = document.createElement("link");
    Object.assign(link, { rel: "stylesheet", href: `${folder}/page.css` });
    const loaded = new Promise((resolve, reject) => {
      link.onload = resolve;
      link.onerror = () => reject(new Error(t("shell.partMissing")));
    });
    stylesheets.set(folder, loaded);
    document.head.append(link);
  }
  return stylesheets.get(folder);
}
