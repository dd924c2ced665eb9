"""One link for everybody, and personal links."""

import asyncio
import secrets

import pytest

from handforhand.client import Client, OverLimit
from handforhand.gateway.invitations import newcomers
from handforhand.runtime.redis import keys
from handforhand.v1 import auth_service_pb2 as auth
from handforhand.v1 import invitation_service_pb2 as pb
from handforhand.v1 import play_service_pb2 as play
from handforhand.v1 import player_service_pb2 as people
from handforhand.v1 import recurrence_service_pb2 as recurrences
from handforhand.v1 import table_service_pb2 as tables
from handforhand.v1 import tournament_service_pb2 as lobby
from handforhand.v1.archive_service_pb2 import DeleteEventRequest
from tests.e2e.cardroom import eventually, has, refused, until
from tests.e2e.test_recurrences import day, weekly
from tests.e2e.test_review import cards_at, fold_a_hand, seen_by
from tests.e2e.test_stages import FLIGHTS, ids_of
from tests.e2e.test_standalone import open_table, sit


class Phone:
    """It keeps its key, and then its token."""

    def __init__(self, client):
        self.client, self.key, self.id, self.token = client, secrets.token_hex(16), "", ""

    async def open(self, code):
        request = pb.OpenInvitationRequest(code=code, device_key=self.key)
        return await self.client.invitations.OpenInvitation(request)

    async def accept(self, code, name="", **more):
        request = pb.AcceptInvitationRequest(
            code=code, device_key=self.key, display_name=name, **more
        )
        accepted = await self.client.invitations.AcceptInvitation(request)
        self.id = accepted.player_id
        if accepted.token:
            self.client, self.token = self.client.with_token(accepted.token), accepted.token
        return accepted

    async def register(self, id):
        await self.client.tournaments.Register(lobby.RegisterRequest(tournament_id=id))

    async def unregister(self, id):
        await self.client.tournaments.Unregister(lobby.UnregisterRequest(tournament_id=id))


@pytest.fixture
async def stranger(stack):
    async with Client(stack.address) as client:
        yield client


@pytest.fixture
async def director(room):
    return await room.acting_as(auth.ROLE_DIRECTOR, "dee")


async def invite(director, id, **terms):
    request = pb.IssueInvitationRequest(event_id=id, **terms)
    return (await director.invitations.IssueInvitation(request)).invitation


async def joined(stranger, code, name):
    await (phone := Phone(stranger)).accept(code, name)
    return phone


async def personal(director, id, player):
    request = pb.IssuePersonalLinksRequest(event_id=id, player_ids=[player])
    return (await director.invitations.IssuePersonalLinks(request)).links[0]


async def reissued(director, id, player, request_id=""):
    request = pb.ReissuePersonalLinkRequest(event_id=id, player_id=player, request_id=request_id)
    return (await director.invitations.ReissuePersonalLink(request)).link


async def cards_seen(client, id):
    table = (await client.tables.GetTable(tables.GetTableRequest(table_id=f"{id}-1"))).table
    return [seat.player_id for seat in table.seats if seat.cards]


async def test_however_often_a_newcomer_accepts_they_are_one_player_charged_once(
    room, director, stranger
):
    id = await room.create(buy_in=1000, max_players=2, invitation_only=True)
    first, again = await asyncio.gather(invite(director, id), invite(director, id))
    assert first.url == again.url == (await invite(director, id)).url
    ann = Phone(stranger)
    told = await ann.open(first.code)
    assert (told.tournament.settings.buy_in, told.state) == (1000, pb.GUEST_STATE_INVITED)
    request = pb.AcceptInvitationRequest(code=first.code, device_key=ann.key, display_name="Ann")
    taps = await asyncio.gather(*(stranger.invitations.AcceptInvitation(request) for _ in range(4)))
    assert {tap.token for tap in taps} == {(await ann.accept(first.code, "Anne")).token}
    assert [(line.player_id, line.amount) for line in await room.lines(id)] == [(ann.id, -1000)]
    me = await ann.client.auth.GetCaller(auth.GetCallerRequest())
    assert (me.role, me.display_name, me.guest) == (auth.ROLE_PLAYER, "Ann", True)
    own = await ann.client.invitations.GetOwnLink(pb.GetOwnLinkRequest())
    assert own.url.endswith(f"/#/join/{ann.token}")

    await ann.unregister(id)
    await ann.register(id)
    await joined(stranger, first.code, "Bob")
    assert (await Phone(stranger).open(first.code)).full
    cat = await joined(stranger, first.code, "Cat")
    assert (await cat.open(first.code)).state == pb.GUEST_STATE_ENTERED
    progress = await room.progress(id)
    assert (progress.entries, progress.alternates, (await invite(director, id)).guests) == (2, 1, 3)


async def test_a_newcomer_cannot_pass_for_anybody(room, director, stranger):
    id = await room.create()
    await room.enter_roster(id, {"zed": "Alice Léon"})
    code = (await invite(director, id)).code
    for name in "alice léon", "AIice Leon.", "\uff21lice\u200b Léon", "ZED":
        with refused("NAME_TAKEN"):
            await joined(stranger, code, name)
    with refused("NAME_MIXES_ALPHABETS"):
        await joined(stranger, code, "\u0410lice Léon")
    for key, name in ("short", "Bob"), (secrets.token_hex(16), ""), (secrets.token_hex(16), "a\nb"):
        with refused("INVALID_FIELD"):
            request = pb.AcceptInvitationRequest(code=code, device_key=key, display_name=name)
            await stranger.invitations.AcceptInvitation(request)
    for forged in (
        "",
        f"{id}.{'0' * 32}",
        f"{code}.{b'zed'.hex()}",
        code.replace(id, await room.create()),
    ):
        with refused("INVITATION_NOT_FOUND"):
            await joined(stranger, forged, "Bob")
    assert (await invite(director, id)).guests == 0


async def test_a_guest_enters_no_other_event_but_by_its_own_invitation(room, director, stranger):
    id, other, table = await room.create(), await room.create(), await open_table(room)
    ann = await joined(stranger, (await invite(director, id)).code, "Ann")
    with refused("NOT_INVITED"):
        await ann.register(other)
    with refused("NOT_INVITED"):
        await ann.client.tables.SitDown(tables.SitDownRequest(table_id=table, chips=500))
    with refused("WRONG_ROLE"):
        await invite(ann.client, id)
    with refused("INVITATION_FULL"):
        await ann.accept((await invite(director, other, max_guests=0)).code)

    code = (await invite(director, table, max_guests=1)).code
    with refused("STACK_OUT_OF_LIMITS"):
        await Phone(stranger).accept(code, "Bob", chips=1)
    assert (await ann.accept(code)).event_id == table
    (seat,) = (await room.table(table)).seats
    assert (seat.player_id, seat.display_name, seat.stack) == (ann.id, "Ann", 1000)
    await room.tables.CloseTable(tables.CloseTableRequest(table_id=table))


async def test_an_applicant_has_and_pays_nothing_until_approved(room, director, stranger):
    id = await room.create(buy_in=1000)
    code = (await invite(director, id, approval_required=True)).code
    ann, bob = Phone(stranger), Phone(stranger)
    for phone, name in (ann, "Ann"), (bob, "Bob"), (ann, "Ann"):
        asked = await phone.accept(code, name)
        assert (asked.state, asked.token) == (pb.GUEST_STATE_APPLIED, "")
    assert [each.display_name for each in (await invite(director, id)).applicants] == ["Ann", "Bob"]
    assert await room.lines(id) == []

    for _ in range(2):
        await director.invitations.ApproveGuest(
            pb.ApproveGuestRequest(event_id=id, player_id=ann.id)
        )
    await director.invitations.DeclineGuest(pb.DeclineGuestRequest(event_id=id, player_id=bob.id))
    assert (await ann.open(code)).state == pb.GUEST_STATE_ENTERED
    assert (await ann.accept(code)).token
    assert [line.player_id for line in await room.lines(id)] == [ann.id]
    assert (await bob.open(code)).state == pb.GUEST_STATE_DECLINED
    with refused("GUEST_DECLINED"):
        await bob.accept(code, "Bob")
    with refused("GUEST_NOT_FOUND"):
        await director.invitations.ApproveGuest(pb.ApproveGuestRequest(event_id=id, player_id="x"))


async def test_a_replaced_link_dies_once_and_its_guests_stay(room, director, stranger):
    old = await invite(director, id := await room.create(), max_guests=5)
    ann = await joined(stranger, old.code, "Ann")
    request = pb.ReplaceInvitationRequest(event_id=id, request_id="once")
    new = (await director.invitations.ReplaceInvitation(request)).invitation
    assert new == (await director.invitations.ReplaceInvitation(request)).invitation
    assert (new.url != old.url, new.max_guests, new.guests) == (True, 5, 1)
    with refused("INVITATION_NOT_FOUND"):
        await joined(stranger, old.code, "Bob")
    await ann.unregister(id)
    await ann.register(id)


async def test_a_recurrences_link_leads_the_same_player_to_each_date(room, director, stranger):
    id = await weekly(room, "Invited weekly")
    code = (await invite(director, id, max_guests=2)).code

    async def leads_past(earlier):
        told = await Phone(stranger).open(code)
        return told.event_id not in ("", earlier) and told.event_id

    first = await eventually(lambda: leads_past(""))
    ann = await joined(stranger, code, "Ann")
    await room.cancel(first)
    assert (await ann.open(code)).planned_date.date == day(1)
    await room.recurrences.OpenDate(recurrences.OpenDateRequest(recurrence_id=id, date=day(1)))
    second = await eventually(lambda: leads_past(first))
    with refused("NAME_TAKEN"):
        await joined(stranger, code, "ann")
    with refused("DATE_NOT_OPEN"):
        await ann.accept(code, expected_event_id=first)
    await ann.accept(code)
    assert (await room.entry(second, ann.id)).display_name == "Ann"
    assert (await invite(director, id)).guests == 1
    await room.recurrences.StopRecurrence(recurrences.StopRecurrenceRequest(recurrence_id=id))


async def test_a_barred_player_and_a_key_whose_link_was_reissued_get_nowhere(
    room, director, stranger
):
    first, second = [(await invite(director, await room.create())).code for _ in range(2)]
    ann, bob = await joined(stranger, first, "Ann"), await joined(stranger, first, "Bob")
    await room.players.BarPlayer(people.BarPlayerRequest(player_id=ann.id))
    with refused("PLAYER_BARRED"):
        await ann.accept(second)
    link = (await room.auth.ReissueJoinLink(auth.ReissueJoinLinkRequest(player_id=bob.id))).link
    assert (await room.with_token(link.token).auth.GetCaller(auth.GetCallerRequest())).guest
    bob.client = stranger
    with refused("DEVICE_KEY_SPENT"):
        await bob.accept(first)


async def test_a_personal_link_takes_one_seat_visibly_and_proves_nothing_else(
    room, director, stranger
):
    id, players = await room.running("ann", "bob")
    other = await room.create()
    await room.dealt(f"{id}-1")
    link, taker = await personal(director, id, "ann"), Phone(stranger)
    with players["ann"].seat(id) as seat:
        await anext(seat)
        assert await cards_seen(players["ann"], id) == ["ann"]
        await taker.accept(link.code)
        with refused("SEAT_REASSIGNED"):
            await until(seat, lambda _: False)
    assert await cards_seen(players["ann"], id) == await cards_seen(taker.client, id) == []
    assert (await personal(director, id, "ann")).used
    with refused("PERSONAL_LINK_USED"):
        await Phone(stranger).accept(link.code)
    with refused("WRONG_EVENT"):
        await taker.register(other)
    await players["ann"].tournaments.Register(lobby.RegisterRequest(tournament_id=other))
    assert not (await taker.open((await invite(director, other)).code)).signed_in

    with taker.client.seat(id) as seat:
        await anext(seat)
        new = await reissued(director, id, "ann", "once")
        with pytest.raises(Exception, match="personal link"):
            await until(seat, lambda _: False)
    with refused("PERSONAL_LINK_REPLACED"):
        await cards_seen(taker.client, id)
    assert new == await reissued(director, id, "ann", "once")
    assert not (await Phone(players["ann"]).accept(new.code)).token
    assert await cards_seen(players["ann"], id) == ["ann"]
    assert [each.command for each in await room.directives(id)][-5:] == [
        *("issue_personal_links", "accept_personal_link"),
        *("issue_personal_links", "reissue_personal_link", "accept_personal_link"),
    ]
    await room.cancel(id)
    with refused("EVENT_OVER"):
        await reissued(director, id, "ann")


@pytest.mark.parametrize("kind", ["tournament", "flight", "standalone"])
async def test_whoever_takes_a_seat_sees_no_card_that_was_dealt_to_it_before(
    room, director, stranger, kind
):
    if kind == "standalone":
        id = table = await open_table(room)
        players = {name: await sit(room, id, name) for name in ("ann", "bob")}
    else:
        whole = await room.create(stages=FLIGHTS if kind == "flight" else [])
        id = (await ids_of(room, whole))[0] if kind == "flight" else whole
        table, players = f"{id}-1", await room.enter(id, "ann", "bob")
        await room.start(id)
    await room.dealt(table)
    with players["ann"].seat(id) as seat:
        early = (await anext(seat)).cursor
    past, live = await fold_a_hand(room, table, players)
    hers = await seen_by(players["ann"], past)

    link, phone = await personal(director, id, "ann"), Phone(stranger)
    await phone.accept(link.code)
    taker = players["ann"] = phone.client
    assert len(hers) == 2 and await seen_by(taker, past) == []
    assert not (await taker.play.GetDealProof(play.GetDealProofRequest(hand_id=past))).openings
    with refused("INVALID_FIELD"):
        await taker.play.ShowCards(play.ShowCardsRequest(hand_id=past, cards=hers))
    with taker.seat(id) as seat:
        first = await anext(seat)
        assert first.snapshot.table.hand.id == live
        assert not (first.hole_cards.cards or cards_at(first.snapshot.table))

    _, own = await fold_a_hand(room, table, players)
    with taker.seat(id, early) as seat:
        assert (await until(seat, has("hole_cards"))).hole_cards.hand_id == own
    await fold_a_hand(room, table, players)

    async def listed():
        hands = (await taker.tables.ListHands(tables.ListHandsRequest(event_id=id))).hands
        return len(hands) == 3 and [len(cards_at(each.events[0].hand_started)) for each in hands]

    assert await eventually(listed) == [0, 0, 2]
    if kind == "standalone":
        await room.tables.CloseTable(tables.CloseTableRequest(table_id=id))
    else:
        await room.cancel(whole)


async def test_a_flood_of_newcomers_is_slowed_and_a_deleted_event_leaves_no_list(
    room, director, stranger, store
):
    code = (await invite(director, id := await room.create(), max_guests=1)).code
    await joined(stranger, code, "Ann")
    hasty = stranger.with_token("", patience=0)
    tries = (joined(hasty, code, "Bob") for _ in range(90))  # fewer than may be under way
    outcomes = await asyncio.gather(*tries, return_exceptions=True)
    assert {each.reason for each in outcomes} == {"INVITATION_FULL", "TOO_MANY_NEWCOMERS"}
    assert sum(not isinstance(each, OverLimit) for each in outcomes) >= newcomers.AT_ONCE - 1

    assert await store.call("EXISTS", keys.of(id).guest_list)
    await room.cancel(id)
    await room.archive.DeleteEvent(DeleteEventRequest(event_id=id))
    assert not await store.call("EXISTS", keys.of(id).guest_list)
    with refused("INVITATION_NOT_FOUND"):
        await Phone(stranger).open(code)
