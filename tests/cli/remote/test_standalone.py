import uuid


def open_table(cli, options=""):
    line = f"table create --name {uuid.uuid4().hex} --blinds 50/100 --action-time 1h {options}"
    return cli.json(line)["table"]


def test_a_player_buys_in_tops_up_and_leaves_with_their_stack(cli):
    table = open_table(cli, "--table-size 6 --max-buy-in 80.00 --currency eur")
    name = table["settings"]["name"]
    sold = cli.text(f"table sit-down {name} ann 50.00 --seat 3")
    assert sold == "ann: paid 50.00 EUR; seat 3, 5,000 chips.\n"
    sold = cli.text(f"table top-up {name} ann 1000")
    assert sold == "ann: paid 10.00 EUR; seat 3, 6,000 chips.\n"
    too_much = cli.refusal(f"table top-up {name} ann 2001")
    assert "a stack of 80.01 EUR" in too_much
    assert "to 80.00 EUR" in too_much
    assert "1 of 6" in next(row for row in cli.text("table list").splitlines() if name in row)
    assert name in cli.text("table list --player ann")
    assert name not in cli.text("table list --player nobody")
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
    assert [(d["command"], d["reason"]) for d in log] == [
        ("sit_down", ""),
        ("sit_down", ""),
        ("close", "Late"),
        ("void_hand", ""),
    ]


def test_seats_can_wait_for_approval(cli):
    id = open_table(cli, "--approval-time 1h")["id"]
    for player in "ann", "bob":
        assert "waits for approval" in cli.text(f"table sit-down {id} {player} 5000")
    cli.text(f"table approve {id} 1")
    cli.text(f"table refuse {id} 2")
    assert cli.text(f"table purchases {id}") == "No purchase is waiting.\n"
    assert [seat["player_id"] for seat in cli.json(f"table show {id}")["table"]["seats"]] == ["ann"]


def test_a_tables_terms_are_typed_as_money_and_refused_in_the_same_words(cli):
    terms = open_table(cli, "--blinds 0.25/0.50 --ante 0.05 --min-buy-in 20.00")["settings"]
    assert terms["blinds"] == {"small_blind": 25, "big_blind": 50, "ante": 5}
    assert (terms["min_buy_in"], terms["max_buy_in"]) == (2000, 5000)
    create = "table create --name Cash --blinds"
    assert '"1", which is 0.01 USD' in cli.run(f"{create} 0.5/1").stderr
    assert "--blinds must be two amounts" in cli.refusal(f"{create} 100")
    refusal = cli.refusal(f"{create} 50/100 --min-buy-in 0.99")
    assert refusal.startswith("error: --min-buy-in must be from 1.00 USD to ")
    refusal = cli.refusal(f"{create} 50/100 --action-time 2h")
    assert refusal == "error: --action-time must be from 50ms to 1h, not 2h"


def test_a_newcomer_is_told_what_is_owed_and_a_leaver_what_to_bring_back(cli):
    table = open_table(cli, "--hand-pause 0s --return-time 30m --absence-limit 1h")
    id = table["id"]
    for player in "ann", "bob":
        cli.text(f"table sit-down {id} {player} 5000")
    cli.until(f"table show {id}", lambda shown: shown["table"]["hand"])
    assert "waits for the big blind, or posts 100" in cli.text(f"table sit-down {id} cy 5000")
    assert "posts 100 to come in" in cli.text(f"table sit-down {id} dee 5000 --post-blind")
    cli.text(f"table sit-out {id} dee")
    shown = cli.text(f"table show {id}")
    assert "back within 30m" in shown
    assert "broke for 1h" in shown
    assert "loses the seat at" in shown
    cli.text(f"table leave {id} cy")
    assert "just left with 50.00 USD" in cli.refusal(f"table sit-down {id} cy 20.00")


def test_a_table_is_not_closed_on_a_preview_that_missed_a_player(cli):
    id = open_table(cli)["id"]
    cli.text(f"table close {id} --preview")
    cli.text(f"table sit-down {id} ann 5000")
    assert "nothing was done" in cli.refusal(f"table close {id}")
    assert "cash-out   50.00 USD" in cli.text(f"table close {id}")


def test_an_edit_changes_only_what_is_named_and_a_refusal_says_why_not(cli):
    before = open_table(cli, "--currency eur --ante 5 --approval-time 1m --time-bank 5s")
    edit = f"table edit {before['id']}"
    assert "say what to change" in cli.refusal(edit)
    assert "Changed: name." in cli.text(f"{edit} --name Other --preview")
    changes = "--blinds 1.00/2.00 --max-buy-in 300.00 --rules tda --approval-time off"
    edited = cli.json(f"{edit} {changes}")
    assert edited["changed_settings"] == ["blinds", "max_buy_in", "rules", "timing.approval_time"]
    settings = edited["table"]["settings"]
    assert settings["blinds"] == {"small_blind": 100, "big_blind": 200, "ante": 5}
    assert (settings["max_buy_in"], settings["currency"]) == (30000, "EUR")
    assert cli.text(f"{edit} {changes}") == "Its settings are already so.\n"
    cli.text(f"table sit-down {before['id']} ann 50.00")
    assert "because somebody has" in cli.refusal(f"{edit} --currency usd")
    assert "--min-buy-in" in cli.refusal(f"{edit} --blinds 50.00/100.00")


def test_a_full_table_has_a_waiting_list(cli):
    id = open_table(cli, "--table-size 2 --hand-pause 1m")["id"]
    for player in "ann", "bob":
        cli.text(f"table sit-down {id} {player} 5000 --wait-if-full")
    for position, player in enumerate(("cy", "dee"), 1):
        said = cli.text(f"table sit-down {id} {player} 5000 --wait-if-full")
        assert said.startswith(f"{player}: number {position} in the line")
    assert "Waiting for a seat: cy, dee." in cli.text(f"table show {id}")
    assert cli.text(f"table leave {id} cy ann") == "cy: off the line.\nann: left with 50.00 USD.\n"
    seats = cli.json(f"table show {id}")["table"]["seats"]
    assert [seat["player_id"] for seat in seats] == ["dee", "bob"]
    cli.text(f"table close {id}")


def test_a_director_speaks_to_a_table_and_silences_it(cli):
    id = open_table(cli)["id"]
    assert "control character" in cli.refusal(f"table say {id} '\x1b[2J'")
    with cli.watching(f"table watch {id}") as output:
        cli.text(f"table say {id} '\u202eLast [bold]hand'")
        assert next(line for line in output if ">" in line).endswith(": Last [bold]hand\n")
        assert cli.text(f"table silence {id} bob --reason Rude") == "Silenced: bob.\n"
        assert cli.json(f"table silence {id}")["silences"]["everyone"]
        assert cli.text(f"table unsilence {id} bob") == "Only staff may chat.\n"
        cli.text(f"table close {id}")


def test_a_rake_is_typed_as_a_percentage_and_each_of_its_terms_changes_alone(cli):
    assert not open_table(cli)["settings"].get("rake")
    table = open_table(cli, "--rake 2.5% --rake-cap 3.00")
    assert table["settings"]["rake"] == {"basis_points": 250, "cap": 300, "no_flop_no_drop": True}
    edit = f"table edit {table['id']}"
    rake = cli.json(f"{edit} --rake-every-hand")["table"]["settings"]["rake"]
    assert rake == {"basis_points": 250, "cap": 300, "no_flop_no_drop": False}
    assert "The rake is 2.5% of every hand, up to 3.00 USD." in cli.text(
        f"table show {table['id']}"
    )
    assert "rake is" not in cli.text(f"{edit} --rake off")
    assert "a percentage up to 20" in cli.refusal(f"{edit} --rake 20.01")
    assert "--rake 5" in cli.refusal("table create --name Cash --blinds 1/2 --rake-cap 3")
