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


def test_every_page_is_within_two_links_of_the_readme():
    entries = {file for file, _ in links(README) if file in PAGES}
    onward = {file for page in entries for file, _ in links(page)}
    assert set(MANUAL) - entries - onward == set()
