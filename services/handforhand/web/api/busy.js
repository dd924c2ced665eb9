// Whether the server has asked this page to wait, since those who are playing come first.

/** @import { ApiError } from "./errors.js" */

const ANSWER_MS = 1000; // for the next try to be refused too, so that the notice does not flicker

let until = 0;
let timer = 0;

/** Fires "change" when the wait begins or ends. */
export const crowding = new EventTarget();
export const isServerBusy = () => timer !== 0;

/** @param {ApiError} error */
export const saysBusy = (error) => error.reason === "SERVER_BUSY";

/** @param {ApiError} error any that is about to be waited out */
export function noteIfBusy(error) {
  if (!saysBusy(error)) return;
  until = Math.max(until, Date.now() + Number(error.metadata.retry_after_ms) + ANSWER_MS);
  clearTimeout(timer);
  timer = setTimeout(() => {
    timer = 0;
    crowding.dispatchEvent(new Event("change"));
  }, until - Date.now());
  crowding.dispatchEvent(new Event("change"));
}
