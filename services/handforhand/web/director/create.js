// #/director/new, and #/director/new/ID to clone a tournament.

import { call, command, newRequestId } from "../api/calls.js";
import { explain } from "../api/errors.js";
import { go } from "../shell/links.js";
import { openTournaments } from "../staff/events.js";
import { linkButton, masthead, section } from "../staff/layout.js";
import { Readings } from "../staff/reading.js";
import { known } from "../staff/words.js";
import { h, live } from "../ui/dom.js";
import { name } from "../ui/parts.js";
import { toast, toastError } from "../ui/toast.js";
import { Form } from "./form.js";
import { FLAG } from "./kinds.js";
import { preview } from "./preview.js";
import { enterAll, playersOf, summaryOf } from "./registering.js";
import { Structure } from "./structure.js";
import { copyOf, EVENT, FINE_PRINT, formats, NAME, PRIZES, settingsOf, term } from "./terms.js";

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
  const targets = running.filter(({ progress }) => progress.registrationOpen);
  const format = formats(targets.map(({ id, settings }) => [id, settings.name]));
  const form = new Form([...EVENT, ...PRIZES, ...format, ...FINE_PRINT]);
  form.fill(original ? copyOf(original.settings) : { startingStack: usual.startingStack });
  const structure = new Structure(presets, original?.settings.steps ?? usual.steps);
  if (!original) structure.source = usual.name;
  const again = new Form([term("players", "Enter the same players", FLAG)]);

  const targetId = original?.settings.satellite?.targetTournamentId;
  const hasLostTarget = targetId && !targets.some(({ id }) => id === targetId);
  if (hasLostTarget) form.fill({ satellite: { targetTournamentId: "" } });

  const redraw = live(root, view);
  const unnamed = form.terms.filter((each) => each !== NAME);
  const plan = preview(
    new Readings(signal, redraw),
    () => ({ ...settingsOf(form, unnamed), name: "Preview", steps: structure.read() }),
    original?.progress.entries || USUAL_ENTRIES,
  );
  let [requestId, isBusy, problem] = [newRequestId(), false, ""];
  redraw();

  /** @param {v1.Preset} [preset] */
  function onChange(preset) {
    if (preset) form.fill({ startingStack: preset.startingStack });
    [requestId, problem] = [newRequestId(), ""];
    plan.refresh();
  }

  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    if (isBusy) return;
    isBusy = true;
    redraw();
    try {
      const settings = { ...settingsOf(form), steps: structure.read() };
      const made = await command("TournamentService/CreateTournament", { requestId, settings });
      const { id } = known(made.tournament);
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
      h(
        ".columns",
        null,
        h(
          "form.stack",
          { onsubmit },
          section("Event", false, form.view(onChange, EVENT), original && again.view(redraw)),
          section("Structure", false, structure.view(onChange)),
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
            linkButton("Cancel", "director"),
            h("button.button.primary", { "aria-busy": isBusy }, "Create tournament"),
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
