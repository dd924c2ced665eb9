"""Joined modules do what the files would have done, or are refused."""

import subprocess

import pytest

from handforhand.gateway.http.joining import START, CannotJoin, Modules, stylesheet
from tests.tools import require

APP = {
    START: 'import "../ui/first.js";\nimport { say } from "../ui/say.js";\nsay("main");',
    "ui/first.js": 'console.log("first");',
    "ui/say.js": 'let n = 0;\nexport const say = (text) => console.log(++n, text);\nsay("say");',
    "felt/seat.js": 'import { say } from "../ui/say.js";\nsay("seat");\nexport class Seat {}',
    "play/page.js": """import {
  Seat,
} from "../felt/seat.js";
/** @type {import("./other.js").Type} */
export const seat = new Seat();
export async function* later() {
  yield await import("../watch/page.js");
}""",
    "watch/page.js": """import { Seat } from "../felt/seat.js";
import { say } from "../ui/say.js";
const seat = "its own";
export const isSeat = (it) => say(`${it instanceof Seat} ${seat} ${this}`);""",
}
VISIT = """
await import("./shell/main.js");
const play = await import("./play/page.js");
for await (const watch of play.later()) watch.isSeat(play.seat);
console.log(Object.keys(play).join());
"""


def test_modules_run_once_in_order_and_when_needed_as_the_files_do(tmp_path):
    def visit(folder, files):
        for path, text in (files | {"package.json": '{"type":"module"}', "go.js": VISIT}).items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(text)
        return subprocess.check_output([require("node"), folder / "go.js"], text=True).splitlines()

    joined = {path: Modules(APP).joined(path) for path in (START, "play/page.js", "watch/page.js")}
    said = ["first", "1 say", "2 main", "3 seat", "4 true its own undefined", "later,seat"]
    assert visit(tmp_path / "joined", joined) == visit(tmp_path / "files", APP) == said


def test_a_page_brings_neither_another_page_nor_what_the_start_has():
    page = Modules(APP).joined("play/page.js")
    assert "class Seat" in page and "isSeat" not in page and "const say" not in page


def test_a_change_to_any_module_changes_every_file():
    changed = Modules(APP | {"watch/page.js": ""})
    assert all(changed.joined(path) != Modules(APP).joined(path) for path in APP)


@pytest.mark.parametrize(
    ("source", "problem"),
    [
        ("export let count = 0;", "export let count"),
        ("export default 1;", "export default"),
        ("export const { a } = {};", "export const { a }"),
        ('export { say } from "./say.js";', "export { say }"),
        ('import * as all from "./say.js";', r"import \* as"),
        ('import { say as tell } from "./say.js";', "imports as, which ui/say.js does not export"),
        ('import { say } from "library";', "library"),
        ('const say = import("./say.js");', "cannot be joined: import"),
        ("const here = import.meta.url;", "import.meta"),
        ('import { shout } from "./say.js";', "imports shout, which ui/say.js does not export"),
        ('import "./absent.js";', "ui/absent.js, which is not there"),
        ('import "../shell/main.js";', "imports itself"),
    ],
)
def test_what_might_not_do_the_same_when_joined_is_refused(source, problem):
    with pytest.raises(CannotJoin, match=problem):
        Modules(APP | {"ui/first.js": source})


def test_a_module_is_one_folder_deep():
    with pytest.raises(CannotJoin, match="one folder deep"):
        Modules(APP | {"ui/deep/er.js": ""})


def test_a_stylesheet_has_its_imports_in_their_places():
    sheets = {
        "play/page.css": '@import "../felt/a.css";@import "../felt/b.css";page',
        "felt/a.css": '@import "b.css";a ',
        "felt/b.css": "b ",
    }
    assert stylesheet("play/page.css", sheets) == "b a b page"


@pytest.mark.parametrize("source", ['@import "b.css" print;', "a { background: url(b.svg) }"])
def test_a_stylesheet_names_no_file_in_another_way(source):
    with pytest.raises(CannotJoin):
        stylesheet("felt/a.css", {"felt/a.css": source})
