"""Receipts, proofs and signed archives of one real tournament, through the command."""

import asyncio
import io
import json
from dataclasses import replace

import pytest
from redis import Redis

from handforhand.client import Verdict, bots
from handforhand.records import archives, books
from handforhand.records.signatures import SigningKey
from handforhand.runtime.process.keyring import SIGNATURES, key_for
from handforhand.runtime.redis import keys
from handforhand.v1.director_service_pb2 import AmendResultRequest, VoidHandRequest
from handforhand.v1.receipt_service_pb2 import GetReceiptRequest
from handforhand.views import receipts
from tests.cli.terminal import Terminal
from tests.client.deal_vectors import CHECKS
from tests.e2e.cardroom import PATIENCE, Cardroom, operator_token, refused
from tests.stored.test_first_format import SAVED

STRANGER = SigningKey(bytes(32))


async def play(stack):
    """Its fourth hand is void, and after its sixth they go all in."""

    async def sit(player):
        with player.seat(id) as seat:
            async for message in seat:
                hand = seat.view.table.hand
                if message.HasField("prompt") and hand.number == 4:
                    await room.director.VoidHand(VoidHandRequest(hand_id=hand.id))
                    continue
                await bots.runner.respond(player, id, seat, message, decide)
        return seat.deals

    def decide(spot):
        return spot.all_in() if spot.table.hand.number > 6 else spot.check_or_call()

    async with Cardroom(stack.address, operator_token(stack.secret)) as room:
        id, players = await room.running("zoé", "bob", name="Café", buy_in=1000)
        await room.dealt(f"{id}-1")
        with refused("NOT_ENDED"):
            await players["bob"].receipts.GetReceipt(GetReceiptRequest(event_id=id))
        async with asyncio.timeout(PATIENCE):
            deals = await asyncio.gather(*map(sit, players.values()))
        with refused("WRONG_PLAYER"):
            await players["bob"].receipts.GetReceipt(
                GetReceiptRequest(event_id=id, player_id="zoé")
            )
        return id, deals, (await room.standings(id))[0].player_id


@pytest.fixture(scope="module")
def played(stack):
    return asyncio.run(play(stack))


@pytest.fixture(scope="module")
def text(stack, played, tmp_path_factory):
    """The winner's receipt."""
    id, _, winner = played
    cli = Terminal(stack, tmp_path_factory.mktemp("winner"))
    cli.env["HANDFORHAND_TOKEN"] = cli.text(f"token create player {winner}").strip()
    return cli.text(f"receipt {id}")


@pytest.fixture(scope="module")
def servers_key(stack):
    with Redis.from_url(stack.redis_url) as redis:
        return SigningKey(key_for(SIGNATURES, redis.get(keys.SIGNING_SECRET).decode()))


def saved(cli, content, name="saved"):
    path = cli.directory / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def failure(cli, line):
    result = cli.run(line)
    assert result.exit_code == 1
    return result.stdout + result.stderr


def test_the_sdk_checks_each_hand_through_a_void_and_saves_its_proof(cli, played):
    for deals in played[1]:
        assert deals.alarms == []
        assert deals.counts[Verdict.UNCHECKED] == 1
        assert deals.counts[Verdict.CHECKED] >= 2
        told = cli.json(f"verify {saved(cli, deals.latest.to_json())}")
        assert (told["verified"], told["verdict"]) == (True, deals.latest.verdict)
        assert told["cards"]["0"] == " ".join(deals.latest.record.board)


def test_a_proof_is_verified_only_against_a_promise(cli):
    cases = {case["about"]: case["record"] for case in json.loads(CHECKS.read_text())}
    late, honest = cases["The deal starts one card late"], cases["Ten contributions"]
    assert "was not due where it was dealt" in failure(
        cli, f"verify {saved(cli, json.dumps(late))}"
    )
    bare = saved(cli, json.dumps(honest["proof"]))
    assert "give its --promise" in failure(cli, f"verify {bare}")
    assert "not the one that was promised" in failure(
        cli, f"verify {bare} --promise {late['promise']}"
    )
    assert cli.json(f"verify {bare} --promise {honest['promise']}")["verified"]


def test_a_player_has_only_their_own_part_and_staff_have_it_all(cli, played, text):
    id, _, winner = played
    own = cli.json(f"verify {saved(cli, text)}")["statement"]
    assert [(r["player_id"], r["place"], r["prize"]) for r in own["results"]] == [
        (winner, 1, "2000")
    ]
    assert [line["amount"] for line in own["lines"]] == ["-1000", "2000"]
    cli.text(f"receipt {id} --output {cli.directory}/all.json")
    told = cli.text(f"verify {cli.directory}/all.json --earlier {cli.directory}/saved")
    assert "zoé: place" in told and "bob: place" in told and "3 ledger lines, net 0" in told


def test_it_says_which_key_it_trusted_and_a_pinned_key_refuses_any_other(cli, text):
    key, file = cli.text("public-key").strip(), saved(cli, text)
    told = cli.text(f"verify {file}")
    assert f"{key}, which was taken on its own word" in told and "--key" in told
    assert f"that you pinned, {key}" in cli.text(f"verify {file} --key {key.upper()}")
    forged = receipts.write(receipts.read(json.loads(text)).statement, STRANGER)
    assert "--key asks for" in failure(cli, f"verify {saved(cli, forged)} --key {key}")
    assert cli.run(f"verify {file} --key abc").exit_code == 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_receipt_reads_the_same_however_it_was_saved(cli, text, encoding):
    expected = cli.json(f"verify {saved(cli, text)}")
    reworked = json.dumps(json.loads(text), indent=4, sort_keys=True, ensure_ascii=False)
    for content in reworked.replace("\n", "\r\n"), json.dumps({"receipt": text}):
        assert cli.json(f"verify {saved(cli, content.encode(encoding))}") == expected


@pytest.mark.parametrize(
    ("cause", "mangle"),
    [
        ("changed after it was signed", lambda text: text.replace('"2000"', '"9000"')),
        ("comes twice", lambda text: text.replace('"prize"', '"prize": "9000", "prize"')),
        ("not signed", lambda text: text.replace("{", '{"note": "paid",', 1)),
        ("damaged", lambda text: text.replace('"signature": "', '"signature": "z')),
        ("upgrade", lambda text: text.replace('receipt": 1', 'receipt": 2')),
        ("cut short", lambda text: text[:-20]),
        ("neither", lambda text: "{}"),
        ("neither", lambda text: "[" * 100_000),
        ("cannot be read", lambda text: '{"leaves": 7}'),
        ("handforhand audit", lambda text: "handforhand archive 2\n"),
        ("over 32 MiB", lambda text: " " * 2**25 + text),
    ],
)
def test_a_mangled_file_fails_with_its_cause(cli, text, cause, mangle):
    assert cause in failure(cli, f"verify {saved(cli, mangle(text))}")


def test_a_server_that_changes_a_prize_is_caught_by_its_own_signature(cli, text, servers_key):
    honest, first = receipts.read(json.loads(text)).statement, saved(cli, text, "first")
    paid, won = honest.lines
    less = [replace(honest.results[0], prize="1500")]

    def signed(**changes):
        return saved(cli, receipts.write(replace(honest, **changes), servers_key))

    short = [paid, replace(won, amount="1500")]
    assert "the ledger pays 1500" in failure(cli, f"verify {signed(lines=short)}")
    rewritten = f"verify {signed(lines=short, results=less)} --earlier {first}"
    assert f"line {won.id} of the earlier receipt has been changed" in failure(cli, rewritten)


async def test_an_amendment_gives_a_new_receipt_and_leaves_the_old_one_valid(cli, stack):
    async with Cardroom(stack.address, operator_token(stack.secret)) as room:
        id, players = await room.running("ann", "bob", buy_in=1000)
        await room.play_out(id, players)
        winner = (await room.standings(id))[0].player_id
        mine, ask = GetReceiptRequest(event_id=id), players[winner].receipts.GetReceipt
        old = saved(cli, (await ask(mine)).receipt, "old")
        amendment = AmendResultRequest(tournament_id=id, player_id=winner, reason="A shared seat")
        await room.director.AmendResult(amendment)
        new = saved(cli, (await ask(mine)).receipt, "new")
    assert "place 1, 20.00" in cli.text(f"verify {old}")
    assert "place 2, 0.00 USD, disqualified" in cli.text(f"verify {new} --earlier {old}")
    assert "is not an earlier receipt" in failure(cli, f"verify {old} --earlier {new}")


def test_the_audit_checks_the_signature_of_every_page(cli, played, servers_key):
    id, key, file = played[0], servers_key.public.hex(), cli.directory / "event.hfh"
    assert cli.json(f"audit {id} --key {key}")["pinned"]
    cli.text(f"export {id} --output {file}")
    told = cli.text(f"audit {file} --key {key}")
    assert f"that you pinned, {key}" in told and "against the seal" in told
    assert "--key asks for" in failure(cli, f"audit {file} --key {STRANGER.public.hex()}")

    pages = list(archives.pages(io.BytesIO(file.read_bytes())))
    ledger = next(page for page in pages if page.lines)
    dated = books.LINE.decode(ledger.lines[-1])
    ledger.lines[-1] = books.LINE.encode(replace(dated, line=replace(dated.line, amount=1500)))

    def audit(key_for_the_ledger):
        signed = (
            archives.encode(p, key_for_the_ledger if p is ledger else servers_key) for p in pages
        )
        return failure(cli, f"audit {saved(cli, b''.join(signed))}")

    for page in pages:
        if page is not ledger:
            page.public_key = page.signature = b""
    assert "changed after it was signed" in audit(None)
    ledger.public_key = ledger.signature = b""
    assert "not all signed with one key" in audit(None)
    assert "not all signed with one key" in audit(STRANGER)
    assert "1500" in audit(servers_key)  # the server itself is caught by the replay


def test_an_archive_of_the_first_release_passes_as_unsigned_and_unsealed(cli):
    old = SAVED / "six-entries.hfh"
    told, facts = cli.text(f"audit {old}"), cli.json(f"audit {old}")
    assert "It is unsigned" in told and "Unsealed" in told
    assert (facts["public_key"], facts["unsealed_hands"]) == ("", facts["hands"])
    assert "it is unsigned" in failure(cli, f"audit {old} --key {STRANGER.public.hex()}")
