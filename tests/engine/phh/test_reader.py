from contextlib import suppress

import pytest

from handforhand.engine import phh
from handforhand.engine.decoding import decode
from tests.engine.hand.chance import finished_hand, seeded

HAND = "variant = 'NT'\nplayers = ['Zoë']\n"
FIELDS = {"variant": "NT", "players": ["Zoë"]}


def test_a_lone_hand_has_no_name():
    assert phh.read(HAND + "[_notes]\nmood = 'grim'")[0].name is None
    assert len(phh.read(HAND + "[_notes]\nmood = 'grim'")) == 1


def test_many_hands_come_in_the_order_written():
    records = phh.read("".join(f"[{name}]\n{HAND}" for name in (2, 10, 1)))
    assert records == [phh.Record(name, FIELDS) for name in ("2", "10", "1")]


def test_no_hand_is_lost_for_want_of_its_header_or_its_fields():
    assert [record.name for record in phh.read(f"{HAND}[2]\n{HAND}")] == [None, "2"]
    assert [record.name for record in phh.read(f"[1]\n[2]\n{HAND}")] == ["1", "2"]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_a_file_reads_the_same_however_it_was_saved(encoding, newline):
    saved = HAND.replace("\n", newline).encode(encoding)
    assert phh.read(decode(saved, phh.Unreadable)) == [phh.Record(None, FIELDS)]


def test_text_pasted_from_a_web_page_or_joined_from_files_is_read():
    joined = f"\ufeff[1]\n{HAND}\ufeff[2]\n{HAND}".replace(" ", "\xa0")
    assert [record.fields for record in phh.read(joined)] == [FIELDS, FIELDS]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no hand found"),
        ("[project]\nname = 'x'", "no hand found"),
        (HAND + "min_bet = one hundred", "not valid TOML.*line 3.*min_bet = one hundred"),
        (HAND + "actions = ['p1 f',", "not valid TOML.*line 3"),
        (f"[1]\n{HAND}[1]\n{HAND}", r"duplicate key at line 4.*\[1\]"),
        (HAND + "\0\0", "line 3 has a NUL"),
    ],
)
def test_a_broken_file_is_refused_with_its_cause(text, cause):
    with pytest.raises(phh.Unreadable, match=cause):
        phh.read(text)


def test_a_mangled_history_is_refused_or_keeps_every_chip():
    for rng in seeded(300):
        whole = phh.write(finished_hand(rng), details={}).encode()
        for _ in range(10):
            at, source = rng.randrange(len(whole)), rng.randrange(len(whole))
            patch = rng.choice([b"", rng.randbytes(1), whole[source : source + rng.randint(1, 9)]])
            mangled = whole[:at] + patch + whole[at + rng.choice([0, 1, len(patch)]) :]
            with suppress(phh.Unreadable, phh.BadRecord):
                for record in phh.read(decode(mangled, phh.Unreadable)):
                    stacks = phh.replay(record).stacks
                    assert sum(stacks) == sum(record.fields["starting_stacks"])


def long_file():
    return "".join(f"[{name}]\n{HAND}" for name in range(1000))


def test_a_long_file_keeps_its_order():
    assert phh.read(long_file()) == [phh.Record(str(name), FIELDS) for name in range(1000)]


def test_a_name_used_again_far_down_a_file_is_refused():
    with pytest.raises(phh.Unreadable, match="line 3001"):
        phh.read(f"{long_file()}[0]\n{HAND}")


def test_a_table_far_down_a_file_still_belongs_to_its_hand():
    first, *_ = phh.read(f"{long_file()}[0._notes]\nmood = 'grim'")
    assert first.fields == FIELDS | {"_notes": {"mood": "grim"}}


def test_headers_inside_a_long_string_are_not_hands():
    (record,) = phh.read(f'{HAND}_notes = """\n{long_file()}"""')
    assert record.fields["_notes"] == long_file()
