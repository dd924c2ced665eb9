"""Each deck is sealed a hand ahead, and the players' seeds cut it."""

from dataclasses import replace

import pytest

from handforhand.engine import cards, fairness
from handforhand.engine.hand.actions import Call, Check, Fold
from handforhand.engine.orders import Recall
from handforhand.engine.table import decks, play, showing
from handforhand.engine.table.sealed import Offering
from handforhand.records import audit_trail
from handforhand.views import histories, proofs, tables
from tests.engine.table.sealed_story import ID, SealedStory, checked, h
from tests.engine.table.story import START, TableStory, order


def in_the_second_hand():
    """Everyone's commitment is in its promise."""
    return SealedStory().deal().play_out().deal()


def revealed(proof):
    return [each.seat for each in proof.contributions if each.seed]


def places(hand, *seats):
    held = {3 + 2 * s + n: card for s in seats for n, card in enumerate(hand.at[s].cards)}
    return {at: cards.NAMES[card] for at, card in (dict(enumerate(hand.board)) | held).items()}


def salts_of(key):
    return list(map(fairness.base_deck(key).salt, range(52)))


def with_newcomer(hand, seat=2):
    """Z has taken that seat."""
    usual = order(hand)
    sitters = [replace(s, entry=9, player="Z") if s.seat == seat else s for s in usual.sitters]
    return replace(usual, sitters=tuple(sitters))


def test_a_hand_is_dealt_from_the_promised_deck_as_the_seeds_cut_it():
    story = in_the_second_hand()
    promised = story.hand
    proof = story.play_out().deal().play_out(folding="A").proof("A")
    assert promised.next_deal_seats == revealed(proof) == [1, 2, 3]
    assert proof.promised_in_hand_id == promised.id
    shown = [seat for seat, player in story.table.hand.at.items() if player.shown]
    assert checked(proof, promised.next_deal_promise) == places(story.table.hand, 1, *shown)


def test_a_first_hand_has_no_promise_and_a_second_no_seeds():
    story = SealedStory().deal()
    promise = story.hand.next_deal_promise
    assert story.play_out().proof().promised_in_hand_id == ""
    proof = story.deal().play_out().proof()
    assert checked(proof, promise)
    assert not proof.contributions


def test_one_seed_changes_the_deal():
    dealt = [in_the_second_hand().play_out(silent=who).deal() for who in ("ABC", "BC")]
    assert dealt[0].table.hand.deck != dealt[1].table.hand.deck
    assert dealt[0].play_out().proof().leaves == dealt[1].play_out().proof().leaves


def test_a_proof_opens_no_card_that_its_reader_has_not_seen():
    story = in_the_second_hand()
    promise = story.hand.next_deal_promise
    hand = story.play_out().deal().play_out(folding="AB").table.hand
    assert checked(story.proof(), promise) == checked(story.proof("Z"), promise) == {}
    assert checked(story.proof("B"), promise) == places(hand, 2)
    second = hand.at[1].cards[1]
    story.do(showing.show, "A", 3, (second,))
    assert checked(story.proof(), promise) == {6: cards.NAMES[second]}


def test_nothing_that_is_sent_holds_a_key_an_unopened_salt_or_a_seed_before_its_hand_ends():
    story = in_the_second_hand().play_out().deal().play_out(folding="AB")
    key, coming, history = (
        story.table.history[0].deck.key,
        story.table.decks.sealed,
        story.history(3),
    )
    told = [*story.sent, tables.seen_by(ID, story.table, "A")]
    told += [render(ID, history, None) for render in (histories.as_events, histories.as_phh)]
    streamed = b"".join(each.SerializeToString() for each in told)
    everything = streamed + story.proof("A").SerializeToString()

    def leaks(secrets, within):
        return [s for s in secrets if s in within or s.hex().encode() in within]

    salts = salts_of(key)
    assert leaks(salts, everything) == [salts[c] for c in sorted(story.table.hand.at[1].cards)]
    assert leaks([key, coming.key, coming.cards, *salts_of(coming.key)], everything) == []
    waiting = [each.seed for each in coming.contributions if each.seed]
    assert waiting
    assert leaks(waiting, everything) == leaks(story.seeds.values(), streamed) == []
    assert leaks([coming.key, *waiting], audit_trail.inflated(story.histories[3])) == []


@pytest.mark.parametrize("seed", [b"x" * 16, b"x" * 17])
def test_a_seed_that_is_not_the_committed_sixteen_bytes_is_ignored_and_the_action_stands(seed):
    story = SealedStory().deal().act(Fold(), Offering(commitment=h(2, b"x" * 17))).act(Fold())
    story.deal().act(Fold(), Offering(seed)).act(Fold())
    assert story.table.hand.at[1].folded
    proof = story.deal().play_out().proof()
    assert (len(proof.contributions), revealed(proof)) == (1, [])


def test_a_commitment_serves_until_its_seed_is_revealed_and_never_after():
    story = in_the_second_hand()
    kept, spent = story.listed("C"), story.listed("B")
    story.act(Fold(), Offering(story.seeds[story.listed("A")]))
    story.act(Fold(), Offering(story.seeds[spent], spent))
    assert story.deal().hand.next_deal_seats == [3]
    assert story.listed("C") == kept


def test_a_commitment_stays_with_its_player_and_not_with_the_seat():
    story = in_the_second_hand()
    promise = story.hand.next_deal_promise
    story.play_out().deal(with_newcomer(3))
    assert story.hand.next_deal_seats == [1, 3]
    assert sorted(story.table.decks.pledges) == [1, 3]
    story.play_out(folding="AZ")
    assert revealed(story.proof()) == [1, 2, 3]
    assert checked(story.proof("B"), promise) == {}
    assert checked(story.proof("Z"), promise) == places(story.table.hand, 2)


def test_a_late_repeat_of_an_action_does_not_bring_back_its_commitment():
    story = SealedStory().deal()
    first, latest = Offering(commitment=story.commitment()), story.commitment()
    story.act(Call(), first).act(Call()).act(Check()).act(Check()).act(Check())
    story.act(Check(), Offering(commitment=latest))
    commits = len(story.sent)
    assert len(story.do(play.act, "A", 1, 1, Call(), START, first).sent) == commits
    assert story.play_out(silent="ABC").deal().listed("A") == latest


def test_a_seed_counts_if_its_action_succeeds_though_the_dealer_had_already_taken_it():
    story = in_the_second_hand()
    offering = story.offering("A")
    story.do(play.enforce_deadline, play.deadline(story.table))
    story.do(play.act, "A", 2, 1, Fold(), START, offering)
    assert revealed(story.play_out(silent="ABC").deal().play_out().proof()) == [1]


def test_a_void_hand_uses_up_its_deck_and_its_promise_is_kept():
    story = in_the_second_hand()
    void, used = story.hand, story.table.history[0].deck.key
    story.act(Call(), story.offering("A")).do(play.recall, Recall(2))
    proof = story.deal().play_out().proof()
    assert story.table.history[0].deck.key != used
    assert checked(proof, void.next_deal_promise)
    assert (proof.promised_in_hand_id, revealed(proof)) == (void.id, [1])


def test_a_deck_that_a_lost_hand_was_dealt_from_is_not_dealt_again():
    story = in_the_second_hand().play_out()
    seen = story.table.decks.sealed.key
    story.deal(replace(order(4), last_counted=3))
    assert story.table.history[0].deck.key != seen
    assert story.play_out().proof().promised_in_hand_id == ""


def test_a_restore_withdraws_the_sealed_deck_and_none_that_is_sealed_after_it():
    story = in_the_second_hand()
    assert story.do(decks.allow_for_restore, START).hand.next_deal_promise
    assert not story.do(decks.allow_for_restore, START + 1).hand.next_deal_promise
    assert story.play_out().deal().play_out().proof().promised_in_hand_id == ""


def test_a_rehearsal_seals_nothing():
    story = TableStory(order()).play("fold", "fold")
    assert not tables.seen_by(ID, story.table, "").hand.next_deal_promise
    with pytest.raises(proofs.HandNotSealed):
        proofs.Proofs(ID, story.table.history)


def test_a_hand_stores_at_most_200_bytes_for_its_deal_and_64_for_each_contribution():
    story = SealedStory()
    for hand in range(10**9, 10**9 + 3):
        story.deal(order(hand, stacks=[1000] * 6)).play_out()
        opening, *rest = story.history(hand)
        bare = audit_trail.encode_hand([replace(opening, deck=None, next_deal=None), *rest])
        assert len(story.histories[hand]) - len(bare) <= 200 + 64 * len(opening.deck.contributions)
    assert revealed(story.proof()) == [1, 2, 3, 4, 5, 6]
