"""Names for bots."""

from typing import Final

_BIRDS: Final = (
    "avocet bittern crane dunlin egret finch gannet heron ibis jay kestrel lark magpie nuthatch "
    "osprey petrel quail raven swift tern upupa vireo wren xenops yellowlegs zosterops"
)


def bot_names(count: int) -> list[str]:
    birds = _BIRDS.split()
    return [f"{birds[n % len(birds)]}-{n + 1}" for n in range(count)]
