"""The text of a file that a user hands in, however it was saved."""

from collections.abc import Callable


def decode(content: bytes, refusal: Callable[[str], Exception]) -> str:
    """If it is not text, raises the `refusal` that is made of the cause."""
    from charset_normalizer import from_bytes  # slow to import, and most commands read no file

    # With no sample to judge by, it takes the first of these that fits. Judging by how the text
    # looks, it misreads names, and takes the UTF-8 of "€20" for Windows-1252.
    encodings = ["utf_8", "utf_16", "utf_32", "cp1252"]
    text = from_bytes(content, cp_isolation=encodings, steps=1, chunk_size=0).best()
    if text is None:
        raise refusal("this is not text in UTF-8, UTF-16 or Windows-1252: save it as UTF-8")
    return str(text)
