import json

REBUYS = """
late_registration_levels = 1
rebuy = {}
add_on = { chips = 777 }
steps = [{ big_blind = 100, duration = "1h" }, { break = true, duration = "1h" }]
"""


def test_one_refusal_does_not_stop_the_other_players(cli):
    id = cli.tournament("bob")
    result = cli.run(f"tournament register {id} ann bob cy --json")
    assert result.exit_code == 1
    assert [each["entry"]["player_id"] for each in json.loads(result.stdout)] == ["ann", "cy"]
    assert result.stderr.startswith("error: bob: ")
    assert "one player at a time" in cli.refusal(f"tournament register {id} x y --display-name X")


def test_unregistering_shows_in_the_ledger_after_a_cursor(cli):
    id = cli.tournament("ann bob")
    cursor = cli.json(f"tournament ledger {id}")["cursor"]
    assert cli.text(f"tournament unregister {id} ann") == "ann: unregistered and refunded.\n"
    [line] = cli.json(f"tournament ledger {id} --after {cursor}")["lines"]
    assert (line["player_id"], line["amount"], line["reversal"]) == ("ann", 1000, True)
    assert "The lines sum to -10.00 USD." in cli.text(f"tournament ledger {id} --player bob")


def test_chips_bought_during_a_hand_are_pending(cli):
    id = cli.tournament("ann bob", REBUYS, start=True)
    cli.until_dealt(id)
    assert "+20,000 chips when the hand ends" in cli.text(f"tournament rebuy {id} ann")
    cli.text(f"tournament set-clock {id} --time-left 0s")
    assert "+777 chips when the hand ends" in cli.text(f"tournament add-on {id} bob")


def test_a_busted_player_declines_to_rebuy(cli):
    id = cli.tournament("ann bob", f"starting_stack = 50{REBUYS}", start=True)
    standings = cli.until(f"tournament standings {id}", lambda s: "STATE_BUSTED" in str(s))
    loser = standings["entries"][1]["player_id"]
    assert "finished in place 2" in cli.text(f"tournament decline-rebuy {id} {loser}")


def test_sitting_out_and_in(cli):
    id = cli.tournament("ann bob", start=True)
    cli.text(f"tournament pause {id}")
    cli.text(f"tournament sit-out {id} ann")
    assert "sitting out" in cli.text(f"tournament standings {id}")
    cli.text(f"tournament sit-in {id} ann")
    assert "sitting out" not in cli.text(f"tournament standings {id}")


def test_purchases_wait_for_the_operator(cli):
    id = cli.tournament(keys='timing.approval_time = "1h"')
    assert "bob: purchase 2 (10.00 USD) waits" in cli.text(f"tournament register {id} ann bob")
    assert len(cli.text(f"tournament purchases {id}").splitlines()[2:]) == 2
    assert "is approved: ann's entry" in cli.text(f"tournament approve {id} 1 --reference card-1")
    assert "is refused: bob's entry" in cli.text(f"tournament refuse {id} 2 --reason Declined")
    [line] = cli.json(f"tournament ledger {id}")["lines"]
    assert (line["player_id"], line["reference"]) == ("ann", "card-1")


def test_a_roster_enters_everyone_once_and_tells_of_those_who_are_refused(cli):
    id, roster = cli.tournament("bob", "max_entries = 3"), cli.directory / "friends.csv"
    roster.write_text("id,name\nann,Ann Lee\nbob,Bob\n")
    told = cli.text(f"tournament register {id} --roster {roster}")
    assert told == "ann: registered; entry 2.\nbob: has entered already.\n"
    roster.write_text("id,name\nann,Ann Lee\ncy,Cy\ndee,Dee\n")
    result = cli.run(f"tournament register {id} --roster {roster} --json")
    assert (result.exit_code, result.stderr[:12]) == (1, "error: dee: ")
    assert len(json.loads(result.stdout)["registrations"]) == 3
    entries = cli.json(f"tournament standings {id}")["entries"]
    assert {entry["display_name"] for entry in entries} == {"Ann Lee", "bob", "Cy"}
    assert "either players' ids or a --roster" in cli.refusal(f"tournament register {id}")
