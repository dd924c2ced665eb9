"""docs/integrate/errors.md has a row for each reason that the server can give, and for no other."""

import ast
import importlib
import inspect
import re
from pathlib import Path

import grpc
import pytest

from handforhand.engine.refusals import InvalidField, Refusal
from handforhand.runtime.rpc.failures import failure_of

ROOT = Path(__file__).parents[2]

# What is refused in these packages and modules never reaches a caller.
NOT_SERVED = (
    "handforhand.cli",
    "handforhand.client",
    "handforhand.engine.phh",
    "handforhand.export",
    "handforhand.launcher",
    "handforhand.load",
    "handforhand.records.archives",
    "handforhand.kinds.audits",
    "handforhand.sheets",
    "handforhand.simulation",
    "handforhand.tournament.broker",
    "handforhand.views.receipts",  # only `verify` reads one
)
STATUSES = {code.value[0]: code.name for code in grpc.StatusCode}


def served_modules():
    for root in (ROOT / "engine", ROOT / "services"):
        for path in (root / "handforhand").rglob("*.py"):
            name = ".".join(path.relative_to(root).with_suffix("").parts)
            if not name.startswith(NOT_SERVED) and not re.search("_pb2|__main__|migrations", name):
                module = importlib.import_module(name.removesuffix(".__init__"))
                yield module, ast.parse(path.read_bytes())


def refusals_made_in(module, tree):
    """The classes that it calls or raises, and those that it defines as the last of their line."""
    for node in ast.walk(tree):
        match node:
            case ast.Call(func=named) | ast.Raise(exc=named) if named:
                name = ast.unparse(named)
            case ast.ClassDef(name=name):
                pass
            case _:
                continue
        found = module
        for part in name.split("."):
            found = inspect.getattr_static(found, part, None)
        is_refusal = inspect.isclass(found) and issubclass(found, Refusal)
        if is_refusal and not (isinstance(node, ast.ClassDef) and found.__subclasses__()):
            yield found


def facts_of(refusal):
    """The attributes that it and its bases set."""
    return {
        node.attr
        for each in refusal.__mro__
        if issubclass(each, Refusal)
        for node in ast.walk(ast.parse(inspect.getsource(each)))
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
        if not node.attr.startswith("_")
    }


def figures_given_to(refusal, trees):
    """An invalid field has as facts the keywords that it is made with."""
    if refusal is not InvalidField:
        return set()
    calls = (node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Call))
    made = (call for call in calls if ast.unparse(call.func) == refusal.__name__)
    return {keyword.arg for call in made for keyword in call.keywords}


@pytest.fixture(scope="module")
def given():
    """(reason, status, metadata) for each."""
    modules = list(served_modules())
    errors = {Exception(): set()}  # a fault of the server's own
    for refusal in {each for module in modules for each in refusals_made_in(*module)}:
        figures = figures_given_to(refusal, (tree for _, tree in modules))
        errors[refusal.__new__(refusal)] = facts_of(refusal) | figures
    failures = ((failure_of(error), facts) for error, facts in errors.items())
    return {(f.reason, STATUSES[f.code], tuple(sorted(facts))) for f, facts in failures}


@pytest.fixture(scope="module")
def rows():
    """(reason, status, metadata, retry) for each."""
    found = []
    for section in (ROOT / "docs/integrate/errors.md").read_text().split("\n## ")[1:]:
        if (status := section.split()[0]) in STATUSES.values():
            for reason, facts, retry in re.findall(r"(?m)^\| `(\w+)` \|.+\|(.*)\|(.+)\|$", section):
                facts = tuple(sorted(re.findall(r"`(\w+)`", facts)))
                found.append((reason, status, facts, retry.strip()))
    return found


def test_every_reason_has_its_row(given, rows):
    absent = [
        f"Under {status}:\n| `{reason}` | MEANING | {', '.join(f'`{f}`' for f in facts)} | RETRY |"
        for reason, status, facts in sorted(given - {row[:3] for row in rows})
    ]
    assert not absent, "\n".join(["Add these rows to docs/integrate/errors.md.", *absent])


def test_no_row_is_stale_or_repeated(given, rows):
    assert [row for row in rows if row[:3] not in given] == []
    assert len({row[0] for row in rows}) == len(rows)


def test_the_advice_on_retrying_follows_the_rule(rows):
    for reason, status, facts, retry in rows:
        assert retry.startswith(("Yes", "No", "Later", "With ")), reason
        assert retry.startswith("Yes") == (status == "UNAVAILABLE" or "retry_after_ms" in facts)
