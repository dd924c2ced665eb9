"""One event with everything: late entries, re-entries, a break, hand-for-hand and a deal."""

import asyncio
from collections import Counter

from handforhand.client import bots
from handforhand.v1 import director_service_pb2 as desk
from handforhand.v1 import ledger_pb2 as ledger
from handforhand.v1 import tournament_pb2 as pb
from handforhand.v1 import tournament_service_pb2 as lobby
from tests.e2e.cardroom import milestone, no_small_blind, rest, seconds, until

EARLY, LATE = [f"early-{n}" for n in range(10)], ["late-0", "late-1"]


class Script:
    """Everyone folds, except in the duels that the test asks for, one at a time."""

    def __init__(self):
        self.duels_wanted, self.duel = 0, None

    def __call__(self, spot):
        hand = spot.table.hand
        if self.duels_wanted and not self.duel and len(spot.opponents) == 1 and not hand.board:
            self.duel = hand.id
        return spot.all_in() if self.duel == hand.id else spot.check_or_fold()


async def test_a_progressive_knockout_from_late_entries_to_a_deal(room):
    id = await room.create(
        steps=[no_small_blind(2), rest(0.5), no_small_blind(4)],
        starting_stack=100_000,
        table_size=3,
        buy_in=1000,
        fee=150,
        bounty={"kind": "BOUNTY_KIND_PROGRESSIVE", "amount": 501},
        guarantee=20_000,
        late_registration_levels=1,
        max_re_entries=1,
        payouts={"share_basis_points": [4000, 3000, 2000, 1000]},
        timing={"hand_pause": seconds(0.02)},
    )
    script, told, players = Script(), [], await room.enter(id, *EARLY)

    async def watch():
        async for message in stream:
            told.extend(message.tournament.events)
            for event in message.tournament.events:
                if event.hand_recorded.hand_id == script.duel:
                    script.duel = None
                    script.duels_wanted -= 0 in event.hand_recorded.stacks.values()
            yield message

    async def knock_out(count):
        left = (await room.progress(id)).players_left - count
        script.duels_wanted = count
        await until(
            news, lambda message: not script.duels_wanted and message.progress.players_left == left
        )

    stream = room.watch_tournament(id)
    await anext(stream)
    news = watch()
    await room.start(id)
    async with asyncio.TaskGroup() as playing:
        for player in players.values():
            playing.create_task(bots.play(player, id, script))
        await knock_out(2)
        for player in (await room.enter(id, *LATE)).values():
            playing.create_task(bots.play(player, id, script))
        re_entered = [e.player_id for e in await room.standings(id) if e.place]
        await room.enter(id, *re_entered)

        await room.director.SetClock(desk.SetClockRequest(tournament_id=id, time_left=seconds(0)))
        closed = await until(news, milestone(pb.MILESTONE_REGISTRATION_CLOSED))
        assert closed.progress.clock.on_break
        assert (closed.progress.entries, closed.progress.players_left) == (14, 12)
        await until(news, milestone(pb.MILESTONE_LEVEL_BEGAN))

        await knock_out(9)
        proposal = lobby.ProposeDealRequest(tournament_id=id, kind=pb.DEAL_KIND_ICM)
        await room.tournaments.ProposeDeal(proposal)
        await until(news, lambda _: offered(told))
        deal = offered(told)
        for share in deal.shares:
            answer = lobby.AnswerDealRequest(tournament_id=id, deal_id=deal.id, accept=True)
            await (await room.player(share.player_id)).tournaments.AnswerDeal(answer)
        await until(news, milestone(pb.MILESTONE_FINISHED))

    milestones = [event.milestone for event in told if event.milestone]
    in_order = [
        pb.MILESTONE_BREAK_BEGAN,
        pb.MILESTONE_HAND_FOR_HAND_BEGAN,
        pb.MILESTONE_HAND_FOR_HAND_ENDED,
        pb.MILESTONE_FINISHED,
    ]
    assert [each for each in milestones if each in in_order] == in_order

    standings = await room.standings(id)
    assert Counter(entry.player_id for entry in standings) == Counter(EARLY + LATE + re_entered)
    assert {e.player_id: e.prize for e in standings[:3]} == {
        s.player_id: s.amount for s in deal.shares
    }
    assert sum(share.amount for share in deal.shares) == 18_000
    assert [entry.prize for entry in standings[3:]] == [2000] + [0] * 10
    first_knockout = next(event.knockout for event in told if event.HasField("knockout"))
    assert [(share.paid, share.added) for share in first_knockout.shares] == [(251, 250)]

    total = Counter()
    for line in await room.lines(id):
        total[ledger.LedgerKind.Name(line.kind).removeprefix("LEDGER_KIND_")] += line.amount
    assert total == {
        "BUY_IN": -14_000,
        "OVERLAY": -6000,
        "PRIZE": 20_000,
        "BOUNTY_STAKE": -14 * 501,
        "BOUNTY": 14 * 501,
        "FEE": -14 * 150,
        "FEES_KEPT": 14 * 150,
    }


def offered(told):
    deals = (event.deal_changed for event in told)
    return next((deal for deal in deals if deal.state == pb.DEAL_STATE_OFFERED), None)
