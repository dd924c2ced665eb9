import csv
import socket
import uuid

import pytest

from handforhand.cli.remote.calling import credentials
from handforhand.engine.refusals import InvalidField
from handforhand.gateway.security.tokens import unverified


def test_the_operators_token_comes_alone_from_the_data_directory(cli, stack):
    cli.env["HANDFORHAND_SECRET"] = ""
    assert "There is no secret in" in cli.refusal("token operator")
    assert "Or give a --token" in cli.refusal("tournament list")
    (cli.directory / "secret").write_text(stack.secret)
    [token] = cli.text("token operator --lifetime 1h").splitlines()
    assert cli.json(f"token create observer --token {token}")["token_id"]
    assert cli.json("token create observer")["token_id"]


def test_a_token_is_limited_to_its_role_and_event_until_it_is_revoked(cli):
    id, other = cli.tournament(), cli.tournament()
    minted = cli.json(f"token create player ann --event {id}")
    as_ann = f"--token {minted['token']}"
    assert "ann: registered" in cli.text(f"tournament register {id} ann {as_ann}")
    assert "not for the player role" in cli.refusal(f"tournament start {id} {as_ann}")
    assert "only for the event" in cli.refusal(f"tournament show {other} {as_ann}")
    cli.text(f"token revoke {minted['token_id']}")
    assert "revoked" in cli.refusal(f"tournament show {id} {as_ann}")


def test_a_key_is_minted_listed_and_revoked_with_all_else_of_its_holder(cli):
    shop, id = uuid.uuid4().hex, cli.tournament()
    key = cli.json(f"token create wallet {shop} --call GetEntry")
    as_shop = f"--token {key['token']}"
    assert "never" in cli.text(f"token list --subject {shop}")
    assert "not among this key's calls" in cli.refusal(f"tournament start {id} {as_shop}")
    cli.text(f"token revoke --subject {shop}")
    assert "revoked" in cli.refusal(f"tournament list {as_shop}")
    (listed,) = cli.json(f"token list --subject {shop} --role operator")["tokens"]
    assert (listed["token_id"], listed["revoked"]) == (key["token_id"], True)
    assert {"GetEntry", "ApprovePurchase"} < set(listed["calls"])


def test_the_operators_token_can_be_renewed_unless_it_was_given_a_lifetime(cli):
    assert unverified(cli.json("token operator")["token"]).is_renewable
    assert not unverified(cli.json("token operator --lifetime 24h")["token"]).is_renewable


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("table list --token nonsense", "the token is damaged"),
        ("table list --token 'é é'", "empty or damaged"),
        ("table list --token ''", "empty or damaged"),
        ("table list --secret another", "has another secret"),
        ("token create player ann --event ''", "is required"),
        ("token create operator ann", "only for a key"),
        ("token revoke", "give either"),
        ("token operator --lifetime 400d", "lifetime must be from"),
    ],
)
def test_bad_credentials_are_refused_in_one_line(cli, line, cause):
    assert cause in cli.refusal(line)


def test_no_server_is_one_line(cli):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        assert f"no answer from {address}" in cli.refusal(f"table list --server {address}")


@pytest.mark.parametrize("host", ["poker.invalid", "127.0.0.1.invalid", "localhost.invalid"])
def test_no_token_is_minted_for_another_host(host):
    with pytest.raises(InvalidField, match="HANDFORHAND_TOKEN is needed"):
        credentials.for_server(credentials.address_of(host), None, None, "a secret")


def test_a_server_is_a_host_and_a_port():
    assert credentials.address_of("LocalHost") == "localhost:50051"
    with pytest.raises(InvalidField, match="must be HOST:PORT"):
        credentials.address_of("http://localhost:50051")


def test_a_join_link_stays_the_same_until_it_is_reissued(cli, stack):
    player, id = uuid.uuid4().hex, cli.tournament()
    [url] = cli.text(f"token link {player} --display-name 'Ann Lee'").splitlines()
    assert url.startswith(f"{stack.http_url}/#/join/")
    assert cli.json(f"token link {player}")["url"] == url
    show = f"tournament show {id} --token {url.rpartition('/')[2]}"
    cli.text(show)
    reissued = cli.json(f"token link {player} --reissue")
    assert (reissued["display_name"], reissued["url"] != url) == ("Ann Lee", True)
    assert "revoked" in cli.refusal(show)


def test_a_rosters_links_come_as_csv_in_which_names_stay_text(cli):
    roster = cli.directory / "members.csv"
    roster.write_bytes("Nom;Identifiant\r\nRenée;007\r\n=1+1;links-b\r\n".encode("cp1252"))
    _, *rows = csv.reader(cli.text(f"token links {roster}").splitlines())
    assert [row[:2] for row in rows] == [["'007", "Renée"], ["links-b", "'=1+1"]]
    assert rows[0][2] == cli.json("token link 007")["url"]
    roster.write_text("id,name\n,Nobody\n")
    assert "line 2: there is no id" in cli.refusal(f"token links {roster}")


def test_a_link_that_no_phone_could_open_comes_with_a_warning(cli):
    assert "only on the server's own machine" in cli.run(f"token link {uuid.uuid4().hex}").stderr
