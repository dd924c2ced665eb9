import pytest

from handforhand.engine.decoding import decode


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize(
    "text", ["José, Bjørn, Søren", "Zoé\r\n", "É", "£5", 'name = "€20 Freezeout"', "Bo™", "a", ""]
)
def test_a_short_file_is_read_as_it_was_typed(text, encoding):
    assert decode(text.encode(encoding), ValueError) == text


@pytest.mark.parametrize("text", ["A♠K♥", "id,name\n1,Ann\n2,★Bo★\n", "李", "Łukasz\nЮля"])
def test_utf_8_is_never_taken_for_a_code_page(text):
    assert decode(text.encode(), ValueError) == text


def test_one_accent_at_the_end_of_a_long_file_counts():
    text = "ann\n" * 50_000 + "Søren"
    assert decode(text.encode("cp1252"), ValueError) == text


def test_what_is_not_text_is_refused():
    with pytest.raises(ValueError, match="save it as UTF-8"):
        decode(bytes(range(256)), ValueError)
