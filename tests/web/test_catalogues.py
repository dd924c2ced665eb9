"""What the server says in English, or by a code, has words in French.

scripts/check-words.js holds the catalogues to each other and to the pages.
"""

import json
import re
import subprocess
from pathlib import Path
from string import Formatter

import pytest

from handforhand.v1 import settings_pb2, table_pb2, tournament_pb2
from handforhand.views.phrases import CAUSES
from tests.docs.test_errors import given  # noqa: F401
from tests.tools import require

ROOT = Path(__file__).parents[2]

# For these, a player needs to know no more than the words for the status say.
TOLD_BY_STATUS = {"INVALID_ARGUMENT", "RESOURCE_EXHAUSTED", "UNAVAILABLE", "INTERNAL"}

# No page for players or spectators makes a call that can be refused for these.
ONLY_FOR_STAFF = """
    ALREADY_PAUSED DATE_NOT_FOUND DATE_OPENED DATE_PASSED DATE_SKIPPED DATE_STARTED
    FEED_ROLLED_BACK GUEST_NOT_FOUND JOIN_LINK_NOT_FOUND LAST_PLAYER LEDGER_ROLLED_BACK
    NOT_AN_EVENT NOT_PAUSED PLAYER_IN_EVENT PURCHASE_CLOSED PURCHASE_NOT_FOUND
    RECURRENCE_IS_STOPPED SEAT_IN_USE SERIES_FULL SETTING_FIXED TOKEN_NOT_RENEWABLE TOO_FEW_ENTRIES
    TOO_MANY_CHANGED_DATES TOO_MANY_RECURRENCES TOO_MANY_SILENCED UNAUTHENTICATED
    NOT_HANDED_OVER ONLY_A_STAGE CANNOT_AMEND NO_PENALTY EXTERNAL_ID_TAKEN METADATA_IS_FOR_STAFF
    TOO_MANY_WEBHOOKS WEBHOOK_NOT_FOUND REVIEW_NEEDED REVIEWER_ENTERED REVIEWER_UNNAMED
    TOO_MANY_REVIEWERS NOT_IN_LINE WHOLE_EVENT_NEEDED
"""

ENUMS = {
    "log": [
        tournament_pb2.Milestone,
        tournament_pb2.MoveReason,
        tournament_pb2.DropCause,
        tournament_pb2.DealState,
    ],
    "state": [table_pb2.TableState],
    "trait": [settings_pb2.BountyKind],
}


@pytest.fixture(scope="module")
def french():
    script = 'console.log(JSON.stringify((await import("./words/fr.js")).fr))'
    command = [require("node"), "--input-type=module", "--eval", script]
    return json.loads(subprocess.check_output(command, cwd=ROOT / "services/handforhand/web"))


def placeholders(words):
    return {name for _, name, _, _ in Formatter().parse(words) if name}


def test_every_refusal_that_a_player_can_meet_has_french(french, given):  # noqa: F811
    reasons = {reason for reason, status, _ in given if status not in TOLD_BY_STATUS}
    wanted = {f"refusal.{reason}" for reason in reasons - set(ONLY_FOR_STAFF.split())}
    assert not wanted - set(french), f"Add to words/fr.js: {sorted(wanted - set(french))}"


def test_a_refusal_s_words_ask_only_for_facts_that_it_has(french, given):  # noqa: F811
    for reason, _, facts in given:
        if reason != "STACK_OUT_OF_LIMITS":  # api/refusals.js works out its range
            assert placeholders(french.get(f"refusal.{reason}", "")) <= set(facts), reason


def test_every_cause_of_a_pause_or_a_cancellation_has_french(french):
    for code, english in CAUSES.items():
        assert placeholders(french[f"phrase.{code}"]) == placeholders(english)


def test_every_command_in_a_tournament_s_log_has_french(french):
    sources = ROOT.glob("[es]*/handforhand/**/tournament/*.py")
    signing = re.compile(r'sign\w*\((?:caller, )?t, "(\w+)"')
    commands = {found for path in sources for found in signing.findall(path.read_text())}
    assert "pause" in commands
    assert {command for command in commands if f"command.{command}" not in french} == set()


def test_every_value_and_setting_that_a_page_tells_of_has_french(french):
    values = {f"{part}.{v}" for part, enums in ENUMS.items() for e in enums for v in e.keys()[1:]}
    settings = set(settings_pb2.TournamentSettings.DESCRIPTOR.fields_by_name)
    edits = {f"setting.{name}" for name in settings - {"name", "start_time"}}
    assert (values | edits) - set(french) == set()
