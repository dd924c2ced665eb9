import uuid


def open_table(cli, options=""):
    line = f"table create --name {uuid.uuid4().hex} --blinds 50/100 --action-time 1h {options}"
    return cli.json(line)["table"]


def test_a_player_buys_in_tops_up_and_leaves_with_their_stack(cli):
    table = open_table(cli, "--table-size 6 --max-buy-in 8000 --currency EUR")
    name = table["settings"]["name"]
    assert cli.text(f"table sit-down {name} ann 5000 --seat 3") == "ann: seat 3, 5,000 chips.\n"
    assert cli.text(f"table top-up {name} ann 1000") == "ann: seat 3, 6,000 chips.\n"
    assert "a stack of 8001" in cli.refusal(f"table top-up {name} ann 2001")
    assert "1 of 6" in next(row for row in cli.text("table list").splitlines() if name in row)
    cli.text(f"table sit-out {name} ann")
    assert "sitting out" in cli.text(f"table show {name}")
    cli.text(f"table sit-in {name} ann --post-blind")
    assert "sitting out" not in cli.text(f"table show {name}")
    assert cli.text(f"table leave {name} ann") == "ann: left with 60.00 EUR.\n"
    assert "The lines sum to 0.00 EUR." in cli.text(f"table ledger {name}")


def test_a_table_closes_when_its_hand_is_over(cli):
    id = open_table(cli, "--hand-pause 0s")["id"]
    assert "no hand is under way" in cli.refusal(f"table void-hand {id}")
    for player in "ann", "bob":
        cli.text(f"table sit-down {id} {player} 5000")
    cli.until(f"table show {id}", lambda shown: shown["table"]["hand"])
    assert "closes when the hand ends" in cli.text(f"table close {id} --reason Late")
    assert cli.text(f"table void-hand {id}").count("cash-out   50.00 USD") == 2
    log = cli.json(f"table directives {id}")["directives"]
    assert [(d["command"], d["reason"]) for d in log] == [("close", "Late"), ("void_hand", "")]


def test_seats_can_wait_for_approval(cli):
    id = open_table(cli, "--approval-time 1h")["id"]
    for player in "ann", "bob":
        assert "waits for approval" in cli.text(f"table sit-down {id} {player} 5000")
    cli.text(f"table approve {id} 1")
    cli.text(f"table refuse {id} 2")
    assert cli.text(f"table purchases {id}") == "No purchase is waiting.\n"
    assert [seat["player_id"] for seat in cli.json(f"table show {id}")["table"]["seats"]] == ["ann"]


def test_blinds_are_whole_chips(cli):
    assert "such as 50/100" in cli.refusal("table create --name Cash --blinds 0.5/1")
