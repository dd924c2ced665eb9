"""Every command from the desk: its preview changes nothing, and confirming it does."""

from playwright.async_api import expect

from handforhand.v1 import auth_service_pb2 as auth
from handforhand.v1 import tournament_pb2 as pb
from handforhand.v1.director_service_pb2 import (
    PauseTournamentRequest,
    SetClockRequest,
    VoidHandRequest,
)
from handforhand.v1.play_service_pb2 import ActRequest, SitOutRequest
from tests.e2e.cardroom import eventually, level, operator_token, prompt_of, rest, seconds, to_act
from tests.web.desk import button, confirm, fill, give, preview, region
from tests.web.devices import fixture


@fixture
async def open_desk(devices, room):
    """Each command that is confirmed there must carry its preview's precondition."""
    token = await room.token(auth.ROLE_DIRECTOR, "dana")
    unguarded = []

    def watch(request):
        if "DirectorService/" in request.url or request.url.endswith("/ProposeDeal"):
            sent = request.post_data_json
            if not (sent.get("validateOnly") or sent.get("precondition")):
                unguarded.append(request.url)

    async def open_desk(id):
        page = await devices.open(token, f"director/{id}")
        page.on("request", watch)
        return page

    yield open_desk
    assert unguarded == []


async def expect_in_log(page, *lines):
    for line in lines:
        await expect(region(page, "Log")).to_contain_text(line)


async def for_player(page, name, command, fields=None):
    await button(page, f"Manage {name}").click()
    return await preview(page, command, fields)


async def test_the_clock_and_the_levels(room, open_desk):
    id = await room.create(steps=[level(100), level(200), level(400)], late_registration_levels=3)
    await room.enter(id, "ann", "bob", "cy")
    page = await open_desk(id)

    dialog = await preview(page, "Start")
    await expect(dialog.get_by_role("row", name="State")).to_have_text("StateRegisteringRunning")
    await expect(dialog.get_by_role("row", name="ann")).to_contain_text("Table 1, seat")
    await button(dialog, "Cancel").click()
    assert await room.directives(id) == []
    await give(page, "Start")

    dialog = await preview(page, "Pause")
    await fill(dialog, {"Reason": "<i>Dinner</i>"})
    await confirm(dialog)
    await expect(page.get_by_text("Paused: <i>Dinner</i>")).to_be_visible()

    dialog = await preview(page, "Set clock", {"Go to level": "2", "Time left": "40:30"})
    await expect(dialog).to_contain_text("Level 2, 100 / 200")
    await button(dialog, "Cancel").click()
    await expect(dialog.get_by_label("Time left")).to_have_value("40:30")
    await button(dialog, "Preview").click()
    await expect(region(dialog, "Preview")).to_be_visible()
    await confirm(dialog)
    await expect(page.get_by_role("timer")).to_have_text("40:30")

    edits = {"Level 3, big blind": "1,000", "Level 3, ante": "50"}
    dialog = await preview(page, "Edit levels", edits)
    await expect(dialog).to_contain_text("200 / 1,000")
    await confirm(dialog)
    steps = (await room.tournament(id)).settings.steps
    assert [(s.blinds.big_blind, s.blinds.ante) for s in steps] == [(100, 0), (200, 0), (1000, 50)]

    await give(page, "Resume")
    await give(page, "Announce", {"Message": "Last <b>orders</b>"})
    await give(page, "Close registration")
    await expect(region(page, "Log")).to_contain_text("Last <b>orders</b>")
    given = await room.directives(id)
    assert len(given) == 7
    assert {each.by for each in given} == {"director:dana"}
    assert (given[1].command, given[1].reason) == ("pause", "<i>Dinner</i>")
    progress = await room.progress(id)
    assert (progress.state, progress.registration_open) == (pb.TOURNAMENT_STATE_RUNNING, False)
    await room.cancel(id)


async def test_players_hands_and_cancelling(devices, room, open_desk):
    devices.expect_failure("VoidHand")
    id, _ = await room.running("ann", "bob", "cy", "dee", "eve", table_size=4, buy_in=1000)
    first = await room.dealt(f"{id}-1")
    tables = [first, await room.dealt(f"{id}-2")]
    short, full = sorted(tables, key=lambda table: len(table.seats))
    moved, docked, cheat = (seat.player_id for seat in full.seats)
    page = await open_desk(id)

    await confirm(await for_player(page, moved, "Move to another seat", {}))
    assert (await room.entry(id, moved)).pending_table_id == short.id

    penalty = {"Change": "Take away", "Chips": "250"}
    dialog = await for_player(page, docked, "Correct the stack", penalty)
    await expect(dialog).to_contain_text("-250 after the hand")
    assert (await room.entry(id, docked)).pending_chips == 0
    await confirm(dialog)

    dialog = await for_player(page, cheat, "Disqualify")
    await expect(dialog).to_contain_text("To be disqualified")
    await confirm(dialog)

    dialog = await preview(page, "Void a hand", {"Table": f"Table {short.number}, 2 players"})
    await room.director.VoidHand(VoidHandRequest(hand_id=short.hand.id))
    await room.dealt(short.id, after=short.hand.number)
    await button(dialog, "Void the hand").click()
    await expect(dialog.get_by_role("alert")).to_be_visible()  # and the next hand is left alone
    await button(dialog, "Cancel").click()
    await fill(dialog, {"Table": f"Table {full.number}, 3 players"})
    await button(dialog, "Preview").click()
    await expect(dialog).to_contain_text(f"at table {full.number} is thrown away")
    await confirm(dialog)
    assert (await room.entry(id, cheat)).place == 5
    assert (await room.entry(id, docked)).stack == 750

    dialog = await preview(page, "Cancel tournament", {"The money": "Refund everyone"})
    await expect(dialog.get_by_role("row", name="Buy in, reversed $10")).to_have_count(5)
    assert len(await room.lines(id)) == 5
    await confirm(dialog)
    await expect(region(page, "Commands")).to_have_count(0)
    assert sum(line.amount for line in await room.lines(id)) == 0


async def test_a_deal(room, open_desk):
    id, _ = await room.running("ann", "bob", buy_in=5000, payouts={"amounts": [70, 30]})
    hand = (await room.dealt(f"{id}-1")).hand
    page = await open_desk(id)
    shares = {"Shared by": "Agreed amounts", "ann": "55.50", "bob": "44.50"}
    dialog = await preview(page, "Propose a deal", shares)
    await expect(dialog.get_by_role("row", name="ann")).to_contain_text("$55.50")
    await confirm(dialog)
    await room.director.VoidHand(VoidHandRequest(hand_id=hand.id))
    await button(region(page, "Deal").get_by_role("row", name="bob"), "Reject").click()
    await confirm(page.get_by_role("dialog"))
    assert (await room.tournament(id)).deal.state == pb.DEAL_STATE_REJECTED

    hand = (await room.dealt(f"{id}-1", after=hand.number)).hand
    await give(page, "Propose a deal", shares)
    await room.director.VoidHand(VoidHandRequest(hand_id=hand.id))
    for name in "ann", "bob":
        await button(region(page, "Deal").get_by_role("row", name=name), "Accept").click()
        await confirm(page.get_by_role("dialog"))
    assert {e.player_id: e.prize for e in await room.standings(id)} == {"ann": 5550, "bob": 4450}
    await expect_in_log(
        page, "Deal accepted: deal 2, for bobdirector:dana", "all 2 accept, and it is struck"
    )


async def test_purchases_for_players_and_their_approval(devices, room, stack):
    id = await room.create(
        buy_in=2000,
        steps=[level(100), rest(600), level(200)],
        rebuy={"level": 1, "price": 1500},
        timing={"approval_time": seconds(600)},
    )
    await room.enter(id, "ann", "bob", "cy")
    await room.enter_roster(id, {"dee": "dee"})
    page = await devices.open(operator_token(stack.secret), f"director/{id}")
    waiting = region(page, "Purchases to approve")

    async def decide(name, verb, fields):
        await button(waiting.get_by_role("row", name=name), verb).click()
        await fill(page.get_by_role("dialog"), fields)
        await confirm(page.get_by_role("dialog"))

    for name in "ann", "bob", "cy":
        await decide(name, "Approve", {"Payment reference": f"card of {name}"})
    await decide("dee", "Refuse", {"Reason": "Declined"})
    await confirm(await for_player(page, "cy", "Unregister"))
    await give(page, "Start")
    dialog = await for_player(page, "ann", "Rebuy")
    await expect(dialog).to_contain_text("ann is charged $15")
    await confirm(dialog)
    await decide("ann", "Approve", {})
    booked = [(line.player_id, line.amount) for line in await room.lines(id)]
    assert booked == [("ann", -2000), ("bob", -2000), ("cy", -2000), ("cy", 2000), ("ann", -1500)]
    assert (await room.lines(id))[0].reference == "card of ann"
    await room.play.SitOut(SitOutRequest(event_id=id, player_id="bob"))
    await button(region(page, "Log"), "Director").click()
    await expect_in_log(
        page,
        "Entered a player: dee",
        "Approved a purchase: purchase 1, for ann",
        "Refused a purchase: purchase 4, for dee",
        "Withdrew a player: cy",
        "Bought a rebuy for a player: ann",
        "Sat a player out: bob",
    )
    await room.cancel(id)


async def duel(room, id, players):
    """Ann and Bob go all-in until one has no chips. Gives that player's id."""

    async def step():
        table = await room.table(f"{id}-1")
        if table.hand.HasField("turn"):
            name = to_act(table)
            prompt = await prompt_of(players[name], id)
            action = {"kind": "ACTION_KIND_CALL" if prompt.to_call else "ACTION_KIND_CHECK"}
            if name not in ("ann", "bob") and prompt.to_call:
                action = {"kind": "ACTION_KIND_FOLD"}
            elif name in ("ann", "bob") and prompt.HasField("raise_to"):
                action = {"kind": "ACTION_KIND_RAISE", "raise_to": prompt.raise_to.max}
            await players[name].play.Act(ActRequest(turn_id=prompt.turn_id, action=action))
        return next((e.player_id for e in await room.standings(id) if not e.stack), None)

    return await eventually(step)


async def test_declining_a_rebuy_re_entering_and_the_add_on(room, open_desk):
    id, players = await room.running(
        *("ann", "bob", "cy", "dee"),
        steps=[level(2), rest(3600), level(4)],
        buy_in=1000,
        late_registration_levels=2,
        max_re_entries=1,
        rebuy={"level": 1},
        add_on={"level": 1, "price": 700},
    )
    page = await open_desk(id)
    loser = await duel(room, id, players)
    await room.director.PauseTournament(PauseTournamentRequest(tournament_id=id))
    await confirm(await for_player(page, loser, "Decline the rebuy"))
    assert (await room.entry(id, loser)).place == 4
    await confirm(await for_player(page, loser, "Re-enter"))
    assert (await room.entry(id, loser)).id == 5

    await give(page, "Resume")
    hand = (await room.dealt(f"{id}-1")).hand
    await room.director.SetClock(SetClockRequest(tournament_id=id, time_left=seconds(0)))
    await expect(page.get_by_text("On a break")).to_be_visible()
    await room.director.VoidHand(VoidHandRequest(hand_id=hand.id))
    await confirm(await for_player(page, "cy", "Add-on"))
    last = (await room.lines(id))[-1]
    assert (last.player_id, last.amount) == ("cy", -700)
    await expect_in_log(
        page, f"Declined a rebuy for a player: {loser}", "Bought the add-on for a player: cy"
    )
    await room.cancel(id)
