import csv
import uuid


def evening(cli, name, *order):
    """The first wins, since the others are disqualified."""
    id = cli.tournament(" ".join(order), f'name = "{name}"\nfee = 100', start=True)
    for player in order[1:]:
        cli.text(f"tournament disqualify {id} {player}")
    cli.until(f"tournament show {id}", lambda shown: shown["tournament"]["end_time"])
    return id


def test_a_season_is_scored_printed_settled_and_deleted_by_name(cli):
    season, night = uuid.uuid4().hex, f"Night{uuid.uuid4().hex}"
    assert "--place-points must" in cli.refusal(f"series create --name {season} --place-points 1,2")
    assert "one of linear" in cli.refusal(f"series create --name {season} --formula best")
    assert "Points: 10, 6." in cli.text(f"series create --name {season} --place-points 10,6")
    played = evening(cli, night, "=ann", "house")
    coming = cli.tournament(keys=f'name = "{night}"')
    assert "has 2 tournaments" in cli.text(f"series add {season} {played} {coming}")
    assert season in cli.text("series list")
    assert "registering" in cli.text(f"series show {season}")

    cli.text(f"series edit {season} --formula square-root --best-results 1")
    assert "After 1 of 2 tournaments. Points: square root." in cli.text(
        f"series standings {season}"
    )
    board = cli.json(f"series standings {season}")["standings"]
    assert [(row["player_id"], row["points"]) for row in board] == [("=ann", 14.14), ("house", 0)]
    assert cli.json(f"series standings {season} --top 1")["standings"] == board[:1]
    headings, winner, _ = csv.reader(cli.text(f"series standings {season} --csv").splitlines())
    assert (headings[0], headings[-1].split()[0]) == ("\ufeffrank", night)
    assert winner == ["1", "'=ann", "'=ann", "14.14", "1", "1", "0", "14.14"]

    payments = cli.json(f"settle-up {night} {played} {season}")["payments"]
    due = [(each["from"], each["to"], each["amount"]) for each in payments]
    assert due == [("house", "=ann", 900), ("house", "", 200)]
    assert "house (player house)   (the house)   2.00 USD" in cli.text(f"settle-up {season}")
    assert "2.00 USD" in cli.text(f"settle-up {played} --paid")
    assert cli.json(f"settle-up {season}")["payments"] == []
    assert cli.json(f"settle-up {season} --unpaid")["payments"] == payments
    assert "only one of" in cli.refusal(f"settle-up {season} --paid --player house")
    assert "has not ended" in cli.refusal(f"settle-up {coming}")

    assert "so give an id" in cli.refusal(f"series remove {season} {night}")
    assert "has 1 tournament." in cli.text(f"series remove {season} {played}")
    assert "Nobody has anything to pay" in cli.text(f"settle-up {season}")
    cli.text(f"series delete {season} --yes")
    assert "there is no series" in cli.refusal(f"series show {season}")
