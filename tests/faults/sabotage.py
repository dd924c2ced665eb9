"""Takes each mechanism out of a copy of the source. Its test must fail, and so must a seed."""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
ENGINE, SERVICES = "engine/handforhand/engine", "services/handforhand"
SIMULATION = "tests/faults/simulation"
MOST_SEEDS = 300


class Sabotage(NamedTuple):
    what: str
    file: str
    old: str
    new: str
    test: str
    twin: tuple[str, str, str] | None = None  # the same, where the simulation stands in for Redis
    simulated_by: str = ""  # a test, where no seed would do


SABOTAGES = [
    Sabotage(
        "1. Stored: the record has another deck",
        f"{SERVICES}/records/tables.py",
        "TableEvents(list(events))",
        'TableEvents([type(e)(e.deck[::-1]) if "Shuffled" in str(type(e)) else e for e in events])',
        "tests/e2e/test_serve.py::test_a_hand_goes_on_with_the_same_cards_whatever_is_killed",
    ),
    Sabotage(
        "1. Stored: a warm copy is believed without a look at the head",
        f"{SERVICES}/runtime/journal/journals.py",
        "return (await self._store.head(copy.journal)).position == head",
        "return True",
        "tests/runtime/test_journals.py::test_a_stale_copy_neither_reads_nor_refuses",
    ),
    Sabotage(
        "1. Stored: no waiting for replicas",
        f"{SERVICES}/runtime/redis/commit.py",
        "durable=True",
        "durable=False",
        "tests/faults/test_many_machines.py::test_waiting_for_a_replica_loses_nothing_in_a_failover",
        (f"{SIMULATION}/memory.py", "@durable\n    def commit", "@writes\n    def commit"),
    ),
    Sabotage(
        "1. Stored: what history was given is not read back",
        f"{SERVICES}/history/writer.py",
        "await self.run(read_back)",
        "pass",
        "tests/history/test_moving.py::test_nothing_leaves_redis_unless_it_is_read_back",
    ),
    Sabotage(
        "1. Stored: a marker is left though the head has moved on",
        f"{SERVICES}/runtime/redis/live.py",
        "if position ~= ARGV[1] then return 0 end\nmark({Moved.ALL})",
        "mark({Moved.ALL})",
        "tests/runtime/contracts/test_live_store.py::test_a_marker_is_left_only_at_the_head_and_takes_later_commits",
        (f"{SIMULATION}/memory.py", "if not self._is_at(event, head):", "if False:"),
    ),
    Sabotage(
        "2. One place: no check of the head",
        f"{SERVICES}/runtime/redis/commit.py",
        "if position ~= ARGV[1] and",
        "if false and",
        "tests/runtime/test_journals.py::test_two_replicas_take_turns_and_lose_no_command",
        (f"{SIMULATION}/memory.py", "its.position != head or ", ""),
    ),
    Sabotage(
        "2. One place: a message counts though a failover has unsent it",
        f"{SERVICES}/runtime/redis/commit.py",
        "else changes.rests_on",
        "else []",
        "tests/runtime/contracts/test_journal_store.py::test_a_commit_is_refused_if_what_it_rests_on_is_lost",
        (f"{SERVICES}/runtime/journal/journals.py", "draft.rests_on.append(job.basis)", "pass"),
        simulated_by=f"{SIMULATION}/test_findings.py",
    ),
    Sabotage(
        "2. One place: a lent stack is changed at once",
        f"{ENGINE}/tournament/hands.py",
        "if entry.chips_due and not t.is_lent(entry):",
        "if entry.chips_due:",
        "tests/engine/tournament/test_random_tournaments.py",
    ),
    Sabotage(
        "3. Once: receipts are not looked for",
        f"{SERVICES}/runtime/journal/journals.py",
        "if job.once and job.once.digest in stored:",
        "if False:",
        "tests/runtime/test_journals.py::test_a_request_that_reaches_both_replicas_takes_effect_once",
    ),
    Sabotage(
        "3. Once: any result counts for the open hand",
        f"{ENGINE}/tournament/hands.py",
        "!= (result.hand, result.ordered_at):",
        "is None:",
        "tests/engine/tournament/test_desk.py::test_a_result_counts_once",
    ),
    Sabotage(
        "3. Once: an action does not name its turn",
        f"{ENGINE}/table/play.py",
        "if to_act is None or turn != table.turn.number:",
        "if to_act is None:",
        "tests/e2e/test_turns.py::test_a_prompt_says_what_is_legal_and_only_that_is_taken",
    ),
    Sabotage(
        "4. Cards: a snapshot is not built for its viewer",
        f"{SERVICES}/views/tables.py",
        "if player.shown or player.entry in visible:",
        "if True:",
        "tests/e2e/test_privacy.py::test_nobody_is_sent_a_card_that_they_may_not_see",
    ),
    Sabotage(
        "4. Cards: the audit role need not wait for the end",
        f"{SERVICES}/runtime/journal/reviews.py",
        "caller.role == ROLE_AUDIT and (is_over or _reviews(caller, keeper, now))",
        "caller.role == ROLE_AUDIT",
        "tests/e2e/test_privacy.py",
    ),
    Sabotage(
        "5. Streams: pub/sub is trusted",
        f"{SERVICES}/gateway/streams/channel.py",
        "if commit.previous == self.position:\n                self._spread",
        "if commit is commits[-1]:\n                self._spread",
        "tests/e2e/test_streams.py::test_what_pub_sub_drops_is_read_from_the_log",
    ),
    Sabotage(
        "5. Streams: a cursor's commit is not checked",
        f"{SERVICES}/runtime/journal/store.py",
        "        raise HistoryLost",
        "        pass",
        "tests/e2e/test_streams.py::test_a_cursor_whose_history_is_gone_gets_a_fresh_snapshot_that_says_so",
    ),
    Sabotage(
        "5. Streams: a mover hears of a hand that was void before they came",
        f"{SERVICES}/gateway/streams/entrant.py",
        "if 0 < at_table.hand <= self._after_hand:",
        "if False:",
        f"{SIMULATION}/test_findings.py",
        simulated_by=f"{SIMULATION}/test_findings.py",
    ),
    Sabotage(
        "6. Cost: the leaders are found by looking at everyone",
        f"{SERVICES}/views/tournaments.py",
        "[t.entries[entry] for _, entry in t.by_stack.islice(0, min(left, _LEADERS))]",
        "t.alive()[: min(left, _LEADERS)]",
        "tests/engine/tournament/test_cost.py",
        simulated_by=f"{SIMULATION}/test_cost.py",
    ),
    Sabotage(
        "Outages: a turn's deadline is not extended",
        f"{ENGINE}/table/play.py",
        "cut_off = outage.until > began and",
        "cut_off = False and",
        "tests/faults/test_outages.py::test_an_outage_over_a_deadline_folds_nobody_and_is_not_on_the_clock",
    ),
    Sabotage(
        "Outages: a purchase's wait is not extended",
        f"{ENGINE}/purchases.py",
        "if next(iter(waiting)).expires_at <= now < after_outage:",
        "if False:",
        "tests/engine/room/test_clock_steps.py",
    ),
]


@contextmanager
def changed(copy, file, old, new):
    source = (copy / file).read_text()
    if source.count(old) != 1:
        raise LookupError(f"{file} has changed: mend the sabotage of {old!r}")
    (copy / file).write_text(source.replace(old, new))
    yield
    (copy / file).write_text(source)


def run(copy, where, *arguments):
    first_on_the_path = {
        "PYTHONPATH": f"{copy}/engine:{copy}/services",
        "PYTHONDONTWRITEBYTECODE": "1",
    }
    command, env = [sys.executable, "-m", *arguments], os.environ | first_on_the_path
    return subprocess.run(command, cwd=where, env=env, capture_output=True, text=True)


def fails(copy, test):
    ran = run(copy, ROOT, "pytest", "-x", "--timeout=90", test)
    why = re.search("^E +(.*)", ran.stdout, re.MULTILINE)
    return ran.returncode == 1 and " failed" in ran.stdout and f"{test}: {why and why[1][:120]}"


def by_its_test(sabotage, copy):
    with changed(copy, sabotage.file, sabotage.old, sabotage.new):
        return fails(copy, sabotage.test)


def by_the_simulation(sabotage, copy):
    with changed(copy, *sabotage.twin or (sabotage.file, sabotage.old, sabotage.new)):
        if sabotage.simulated_by:
            return fails(copy, sabotage.simulated_by)
        ran = run(copy, copy, "tests.faults.simulation", str(MOST_SEEDS), "--stop")
    if not ran.stdout:
        raise RuntimeError(f"the simulation did not run: {ran.stderr}")
    found = re.search("^Seed .* FAILED.*", ran.stdout, re.MULTILINE)
    return found and found[0][:200]


def main():
    judges = {"tests": by_its_test, "simulation": by_the_simulation}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--by", choices=judges, help="only one of the two")
    parser.add_argument("--only", default="", help="those whose description matches this")
    asked, unnoticed = parser.parse_args(), 0
    with tempfile.TemporaryDirectory() as copy:
        for root in "engine", "services", "tests/faults":
            shutil.copytree(ROOT / root, Path(copy, root))
        for sabotage in (each for each in SABOTAGES if re.search(asked.only, each.what)):
            print(sabotage.what, flush=True)
            for name in [asked.by] if asked.by else judges:
                how = judges[name](sabotage, Path(copy))
                unnoticed += not how
                print(f"    caught by {how}" if how else f"    UNNOTICED by the {name}", flush=True)
    sys.exit(unnoticed)


if __name__ == "__main__":
    main()
