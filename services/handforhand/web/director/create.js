// #/director/new, and #/director/new/ID to clone a tournament.

import { call, command } from "../api/calls.js";
import { explain, worded } from "../api/errors.js";
import { go, href } from "../shell/links.js";
import { route } from "../shell/router.js";
import { openTournaments } from "../staff/events.js";
import { button, masthead, section } from "../staff/layout.js";
import { Readings } from "../staff/reading.js";
import { known } from "../staff/words.js";
import { h, live } from "../ui/dom.js";
import { name } from "../ui/parts.js";
import { toast, toastError } from "../ui/toast.js";
import { Draft } from "./draft.js";
import { Form } from "./form.js";
import { FLAG } from "./kinds.js";
import { preview } from "./preview.js";
import { enterAll, playersOf, summaryOf } from "./registering.js";
import { Structure, sourceOf } from "./structure.js";
import { remarksOn, suggest } from "./suggestions.js";
import {
  copyOf,
  EVENT,
  FINE_PRINT,
  formats,
  NAME,
  PRIZES,
  STACK,
  settingsOf,
  term,
} from "./terms.js";

const USUAL_PRESET = "regular";
const USUAL_ENTRIES = 27;

/** @param {import("../shell/router.js").Page} page @param {string} [originalId] */
export async function openCreation({ root, signal, setTitle }, originalId) {
  setTitle("New tournament");
  const [{ presets }, running, found] = await Promise.all([
    call("PlanningService/ListPresets", {}, { signal }),
    openTournaments(signal),
    originalId
      ? call("TournamentService/GetTournament", { tournamentId: originalId }, { signal })
      : undefined,
  ]);
  const original = found && known(found.tournament);
  const usual = presets.find((preset) => preset.name === USUAL_PRESET) ?? presets[0];
  const targets = running.filter(({ progress }) => progress.registrationOpen || progress.full);
  const format = formats(targets.map(({ id, settings }) => [id, settings.name]));
  const form = new Form([...EVENT, ...PRIZES, ...format, ...FINE_PRINT]);
  const structure = new Structure(presets, original?.settings.steps ?? usual.steps);
  if (original) form.fill(copyOf(original.settings)).chosen.add(STACK.path);
  else structure.source = sourceOf(usual);
  const again = new Form([term("players", "Enter the same players", FLAG)]);
  const draft = new Draft(originalId ?? "new", { form, structure, again });

  const fallback = {
    startingStack: original?.settings.startingStack ?? usual.startingStack,
    anteKind: original?.settings.rules?.anteKind ?? sourceOf(usual).anteKind,
  };
  let { source } = structure;
  if (!draft.wasFound) suggest(form, source, fallback);

  const targetId = form.text("satellite.targetTournamentId");
  const hasLostTarget = targetId && !targets.some(({ id }) => id === targetId);
  if (hasLostTarget) form.fill({ satellite: { targetTournamentId: "" } });

  const redraw = live(root, view);
  const unnamed = form.terms.filter((each) => each !== NAME);
  const plan = preview(
    new Readings(signal, redraw),
    () => ({ ...settingsOf(form, unnamed), name: "Preview", steps: structure.read() }),
    wording,
    original?.progress.entries || USUAL_ENTRIES,
  );
  let [isBusy, problem] = [false, ""];
  redraw();

  function wording() {
    const { currency, labels } = form.wording;
    return { currency, labels: { ...labels, ...structure.labels } };
  }

  function onChange() {
    // A sheet's reply may come after the draft has been given up.
    if (signal.aborted) return;
    if (structure.source !== source) suggest(form, structure.source, fallback);
    [source, problem] = [structure.source, ""];
    draft.keep();
    plan.refresh();
  }

  /** @param {string} path */
  function yieldTo(path) {
    form.chosen.delete(path);
    suggest(form, source, fallback);
    onChange();
  }

  function startAfresh() {
    draft.drop();
    route();
  }

  /** The form has no submit button, so that Enter in a field creates nothing. @param {Event} event */
  async function create({ target }) {
    if (isBusy || !(/** @type {HTMLButtonElement} */ (target).form?.reportValidity())) return;
    isBusy = true;
    redraw();
    try {
      const settings = { ...settingsOf(form), steps: structure.read() };
      const made = await worded(
        command("TournamentService/CreateTournament", { settings }),
        wording(),
      );
      const { id } = known(made.tournament);
      draft.drop();
      if (original && again.read().players) await enterAgain(original.id, id).catch(toastError);
      if (!signal.aborted) go("director", id);
    } catch (error) {
      [isBusy, problem] = [false, explain(error)];
      redraw();
    }
  }

  /** @returns {import("../ui/dom.js").Child} */
  function view() {
    const about = original
      ? ["A copy of ", name(original.settings.name), ". Change whatever differs."]
      : "Only the name is needed. The preview follows what you type.";
    const lost = "The satellite’s target has closed. Choose another, or the prizes will be money.";
    return [
      masthead("New tournament", about),
      draft.wasFound &&
        h(
          "p.notice.info.row",
          null,
          h("span", null, "This is the form as you left it."),
          button("Start afresh", startAfresh, "small"),
        ),
      h(
        ".columns",
        null,
        h(
          "form.stack",
          null,
          section("Event", false, form.view(onChange, EVENT), original && again.view(onChange)),
          section("Structure", false, structure.view(onChange, remarksOn(form, source, yieldTo))),
          section("Money", false, form.view(onChange, PRIZES)),
          section(
            "Format",
            false,
            hasLostTarget && h("p.notice.warn", null, lost),
            form.view(onChange, format),
          ),
          h(
            "details.panel",
            null,
            h("summary", null, "Limits, timing and rules"),
            form.view(onChange, FINE_PRINT),
          ),
          h(
            "footer.panel.row",
            null,
            problem && h("p.notice.bad", { role: "alert" }, problem),
            h("a.button", { href: href("director"), onclick: () => draft.drop() }, "Cancel"),
            h(
              "button.button.primary",
              { type: "button", "aria-busy": isBusy, onclick: create },
              "Create tournament",
            ),
          ),
        ),
        h("aside.preview", null, plan.view()),
      ),
    ];
  }
}

/** @param {string} fromId @param {string} toId */
async function enterAgain(fromId, toId) {
  toast(summaryOf(await enterAll(toId, await playersOf(fromId))));
}
