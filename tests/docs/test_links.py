"""Every link between the pages leads somewhere, and the README leads to every page."""

import re
from collections import Counter
from functools import cache
from urllib.parse import unquote, urlsplit

import pytest

from tests.docs.commands import ROOT

README = ROOT / "README.md"
MANUAL = sorted(ROOT.glob("docs/**/*.md"))
PAGES = [README, ROOT / "CHANGELOG.md", *MANUAL, *sorted(ROOT.glob("examples/*/README.md"))]


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text())


def links(page):
    """The file and the anchor of each that stays in the repository."""
    for target in map(urlsplit, re.findall(r"\]\(([^)\s]+)\)", prose(page))):
        if not target.scheme:
            file = (page.parent / unquote(target.path)).resolve() if target.path else page
            yield file, target.fragment


@cache
def anchors(page):
    """As GitHub makes them from headings, with a number after each repeat."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    slugs = Counter(re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings)
    return {slug + f"-{n}" * bool(n) for slug, count in slugs.items() for n in range(count)}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_resolves(page):
    broken = [
        f"{file}#{anchor}"
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert broken == []


def test_the_readme_leads_to_each_readers_first_page_and_that_to_their_others():
    for page in MANUAL:
        leader = README if page.name == "README.md" else page.with_name("README.md")
        assert page in {file for file, _ in links(leader)}


def test_every_page_that_the_source_names_exists():
    folders = (
        "benchmarks",
        "deploy",
        "engine",
        "examples",
        "protos",
        "scripts",
        "services",
        "tests",
    )
    kinds = {".go", ".js", ".proto", ".py", ".sh", ".ts", ".yaml", ".yml"}
    files = [
        ROOT / "docker-compose.yml",
        *(f for each in folders for f in (ROOT / each).rglob("*")),
    ]
    missing = [
        (file, name)
        for file in files
        if file.suffix in kinds and file.is_file() and "node_modules" not in file.parts
        for name in re.findall(r"\bdocs/[\w/-]+\.md", file.read_text())
        if not (ROOT / name).exists()
    ]
    assert missing == []
