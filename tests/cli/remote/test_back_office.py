import socket
import uuid


def test_a_webhook_is_created_steered_and_deleted_by_its_url(cli):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}/poker"
        assert "must be an http" in cli.refusal("webhook create example.com")
        secret = cli.json(f"webhook create {url}")["secret"]
        assert secret.startswith("whsec_")
        cli.tournament()
        cli.until(f"webhook show {url}", lambda shown: shown["webhook"]["failures"])
        assert "paused" in cli.text(f"webhook pause {url}")
    assert "connection failed" in cli.text(f"webhook log {url} --limit 1")
    assert "give one of" in cli.refusal(f"webhook replay {url}")
    assert "paused" in cli.text(f"webhook replay {url} --attempt 1")
    assert cli.json(f"webhook rotate {url} --overlap 0s")["secret"] != secret
    assert "paused" in cli.text("webhook list")
    cli.text(f"webhook delete {url} --yes")
    assert "there is no webhook" in cli.refusal(f"webhook resume {url}")


def test_a_tournament_and_a_players_lines_are_found_by_the_operators_own_words(cli):
    own = uuid.uuid4().hex
    create = f"tournament create --name Own --buy-in 5.00 --external-id {own} --metadata k={own}"
    id = cli.json(create)["tournament"]["id"]
    assert id in cli.refusal(create)
    assert "KEY=VALUE" in cli.refusal(f"tournament register {id} {own} --metadata order")
    cli.text(f"tournament register {id} {own} --metadata order=a=1")
    assert cli.text(f"tournament metadata {id} size=big").split() == [f"k={own}", "size=big"]
    assert "size=big" in cli.text(f"tournament show {id}")
    for only in f"--external-id {own}", f"--metadata k={own} --state registering":
        assert [each["id"] for each in cli.json(f"tournament list {only}")["tournaments"]] == [id]
    assert "No tournaments were found" in cli.text("tournament list --created-before 2020-01-01")
    assert "one of registering" in cli.refusal("tournament list --state over")
    (line,) = cli.json(f"player ledger {own} --from 2020-01-01")["lines"]
    assert (line["metadata"], line["external_id"]) == ({"order": "a=1"}, own)
    assert "sum to -5.00 USD" in cli.text(f"player ledger {own}")
    assert "no lines" in cli.text(f"player ledger {own} --before 2020-01-01")
