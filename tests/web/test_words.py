"""The app's own arithmetic and wording, in the cases that a shuffled deck seldom gives."""

HANDS = [
    ("STRAIGHT_FLUSH", "As Ks Qs Js Ts", "Royal flush"),
    ("STRAIGHT_FLUSH", "5s 4s 3s 2s As", "Straight flush, five high"),
    ("FOUR_OF_A_KIND", "As 6c 6d 6h 6s", "Four of a kind, sixes"),
    ("FULL_HOUSE", "Kc Kd 2c 2d 2h", "Full house, twos full of kings"),
    ("FLUSH", "Ah 5h 4h 3h 9h", "Flush, ace high"),
    ("STRAIGHT", "Ac 2d 3h 4s 5c", "Straight, five high"),
    ("STRAIGHT", "Ac Kd Qh Js Tc", "Straight, ace high"),
    ("THREE_OF_A_KIND", "Ac Kd 8h 8s 8c", "Three of a kind, eights"),
    ("TWO_PAIR", "Ac 3d 3h Js Jc", "Two pair, jacks and threes"),
    ("PAIR", "Ac Kd Qh Ts Tc", "Pair of tens"),
    ("HIGH_CARD", "2c 9d Qh 4s 7c", "High card, queen"),
]


async def run(page, module, function, *arguments):
    script = "async ([path, name, values]) => (await import(path))[name](...values)"
    return await page.evaluate(script, [f"/{module}.js", function, list(arguments)])


async def test_every_kind_of_hand_has_its_name(devices):
    page = await devices.open(path="sign-in")
    for category, five, name in HANDS:
        arguments = f"HAND_CATEGORY_{category}", five.split()
        assert await run(page, "felt/names", "handName", *arguments) == name


async def test_the_slider_climbs_from_the_least_to_the_most_at_any_stakes(devices):
    page = await devices.open(path="sign-in")
    for big_blind, least, most in (1, 2, 3), (25, 63, 1999), (2, 4, 10**15), (100, 130, 130):
        spot = {"bigBlind": big_blind, "min": least, "max": most}
        rungs = await run(page, "play/sizing", "ladder", spot)
        assert (rungs[0], rungs[-1]) == (least, most)
        assert rungs == sorted(set(rungs)) and len(rungs) < 500
