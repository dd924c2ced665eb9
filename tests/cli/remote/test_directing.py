import pytest


def progress_after(cli, line):
    return cli.json(f"tournament {line}")["effect"]["tournament"]["progress"]


def test_a_preview_shows_the_effect_and_changes_nothing(cli):
    id = cli.tournament("ann bob", start=True)
    shown = cli.text(f"tournament cancel {id} --settle --preview")
    assert shown.startswith("Preview, which changed nothing")
    assert shown.count("prize   10.00 USD") == 2
    assert "Running" in cli.text(f"tournament show {id}")
    given = [d["command"] for d in cli.json(f"tournament directives {id}")["directives"]]
    assert given == ["register", "register", "start"]


def test_the_log_says_who_and_why(cli):
    cli.env["LOGNAME"] = "dana"
    id = cli.tournament("ann bob", start=True)
    assert "Paused (Dinner)" in cli.text(f"tournament pause {id} --reason Dinner")
    assert "Running" in cli.text(f"tournament resume {id}")
    cli.text(f"tournament announce {id} 'Good luck'")
    rows = [line.split()[2:] for line in cli.text(f"tournament directives {id}").splitlines()[2:]]
    assert rows == [
        ["operator:dana", "register", "ann"],
        ["operator:dana", "register", "bob"],
        ["operator:dana", "start"],
        ["operator:dana", "pause", "Dinner"],
        ["operator:dana", "resume"],
        ["operator:dana", "announce", "Good", "luck"],
    ]


def test_the_clock(cli):
    id = cli.tournament("ann bob", "late_registration_levels = 9", start=True)
    clock = progress_after(cli, f"set-clock {id} --level 3 --time-left 5m")["clock"]
    assert (clock["level"], clock["time_left"]) == (3, "300s")
    clock = progress_after(cli, f"set-clock {id} --time-left 1h30m")["clock"]
    assert (clock["level"], clock["time_left"]) == (3, "5400s")
    coming = progress_after(cli, f"replace-steps {id} deep --from-level 4")["clock"]["next"]
    assert (coming["blinds"]["big_blind"], coming["duration"]) == (400, "1200s")
    assert not progress_after(cli, f"close-registration {id}")["registration_open"]


def test_changes_to_a_player_are_pending_until_the_hand_is_over(cli):
    id = cli.tournament("ann bob cy dee ed", "table_size = 4", start=True)
    small, large = sorted(cli.until_dealt(id), key=lambda table: len(table["seats"]))
    mover, short, cheat = (seat["player_id"] for seat in large["seats"])
    moved = cli.text(f"tournament move {id} {mover} --table {small['number']}")
    assert f"moves to table {small['number']} when the hand ends" in moved
    assert "-500 chips when" in cli.text(f"tournament correct-stack {id} {short} --by -500")
    assert "disqualified when the hand ends" in cli.text(f"tournament disqualify {id} {cheat}")

    void = f"tournament void-hand {id} --table {large['number']} --hand"
    assert "hand 999 is not under way" in cli.refusal(f"{void} 999")
    changed = cli.json(f"{void} {large['hand']['number']}")["effect"]["entries"]
    entries = {entry["player_id"]: entry for entry in changed}
    assert (entries[short]["stack"], entries[cheat]["place"]) == (19_500, 5)


def test_tables_go_by_their_numbers(cli):
    id = cli.tournament("ann bob", start=True)
    cli.until(f"tournament tables {id} --table 1", lambda found: found["table"]["hand"])
    assert "2 of 9" in cli.text(f"tournament tables {id}")
    assert "big blind" in cli.text(f"tournament tables {id} --table 1")
    assert "there is no table 7" in cli.refusal(f"tournament move {id} ann --table 7")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("pause {}", "error: "),
        ("cancel {}", "either --refund or --settle"),
        ("set-clock {} --level 3000000000", "out of range"),
        ("correct-stack {} ann --by 99999999999999999999", "out of range"),
        ("set-clock {} --time-left 5", "must be a length with its unit"),
        ("replace-steps {} turbo --from-level 99", "--from-level must be from 1 to 30"),
        ("deal accept {} ann", "no deal has been proposed"),
        ("deal propose {} agreed ann", "must be PLAYER=AMOUNT"),
        ("deal propose {} agreed ann=1.505", 'is "1.505", but USD has 2 decimals'),
        ("deal propose {} agreed ann=1 ann=2", "ann is given two amounts"),
    ],
)
def test_a_refusal_is_one_line(cli, line, cause):
    assert cause in cli.refusal(f"tournament {line.format(cli.tournament())}")


def test_one_no_ends_a_deal_and_the_last_yes_strikes_one(cli):
    id = cli.tournament("ann bob", 'timing.hand_pause = "1m"', start=True)
    assert "2.00 USD is left" in cli.text(
        f"tournament deal propose {id} icm --left-to-play-for 2.00"
    )
    assert "Deal 1 (ICM): rejected" in cli.text(f"tournament deal reject {id} bob")
    cli.text(f"tournament deal propose {id} agreed ann=12.00 bob=8.00")
    assert "Deal 2 (agreed): offered" in cli.text(f"tournament show {id}")
    assert "struck" in cli.text(f"tournament deal accept {id} ann bob --deal 2")
    entries = cli.json(f"tournament standings {id}")["entries"]
    assert {entry["player_id"]: entry["prize"] for entry in entries} == {"ann": 1200, "bob": 800}
    rows = [line.split() for line in cli.text(f"tournament prizes {id}").splitlines()[2:4]]
    assert rows == [["1", "12.00", "USD"], ["2", "8.00", "USD"]]


def test_a_deal_is_previewed_as_it_would_be_proposed(cli):
    id = cli.tournament("ann bob", start=True)
    cli.until_dealt(id)
    previewed = cli.json(f"tournament deal propose {id} icm --preview")
    assert cli.json(f"tournament show {id}")["tournament"]["deal"] is None
    assert cli.json(f"tournament deal propose {id} icm")["deal"] == previewed["deal"]
