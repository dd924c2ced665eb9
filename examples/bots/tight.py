"""A bot that raises good starting hands, and goes on only with a made hand or a cheap draw.

handforhand simulate --bot examples/bots/tight.py --runs 200
handforhand bot examples/bots/tight.py Friday
"""

from handforhand.client.bots import Action, Spot, odds

SHORT_STACK = 10  # big blinds


def act(spot: Spot) -> Action:
    return after_the_flop(spot) if spot.board else before_the_flop(spot)


def before_the_flop(spot: Spot) -> Action:
    rank = odds.top_share(spot.cards)  # 0.005 for aces, 1 for the worst hand
    playable = 0.1 + 0.5 / len(spot.opponents)
    if spot.progress and spot.progress.players_left == spot.progress.paid_places + 1:
        playable /= 2  # on the bubble
    if rank < 0.03:
        return spot.raise_to(spot.pot + 2 * spot.to_call)
    if spot.to_call > spot.big_blind:
        return spot.check_or_call() if rank < playable / 3 else spot.check_or_fold()
    if rank > playable:
        return spot.check_or_fold()
    if spot.me.stack < SHORT_STACK * spot.big_blind:
        return spot.all_in()
    return spot.raise_to(2.5 * spot.big_blind)


def after_the_flop(spot: Spot) -> Action:
    strength = odds.strength(spot.cards, spot.board)
    if strength > (0.92 if spot.to_call else 0.7):
        return spot.raise_to(spot.to_call + 2 / 3 * spot.pot)
    chance_to_hit = odds.outs(spot.cards, spot.board) / 46
    if strength > 0.8 or chance_to_hit > spot.to_call / (spot.pot + spot.to_call):
        return spot.check_or_call()
    return spot.check_or_fold()
