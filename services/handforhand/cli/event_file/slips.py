"""Why a file is not TOML, for somebody who has never heard of TOML."""

import re
from typing import Final

_QUOTED: Final = 100  # characters of the line
_ADVICE: Final = (  # the first that fits the line
    (r"^\s*```", "leave out the lines of ``` around it"),
    (r"^\s*(//|;)", "a comment begins with #"),
    (r"^[^=\[]*$|^[\w. -]+:", 'write a key, = and a value, as in name = "Friday"'),
    (r"^\s*\w+ +\w[\w ]*=", "join the words of a key with _"),
    (r"=\s*[\u2018-\u201e«]|[\u2019\u201c\u201d»]\s*$", 'use straight quotes, as in "Friday"'),
    (r'=\s*"[^"]*\\', "put a path with \\ in 'single quotes'"),
    (r"(?i)=\s*(true|false|yes|no)\s*(#|$)", "write true or false, in lower case"),
    (r"=\s*\d{4}-\d\d-\d\d[ T]\d?\d:\d\d\s*(#|$)", "give the seconds, as in 2030-01-31 19:00:00"),
    (r"=\s*\d[\d,. ]*(#|$)", "write a number as 10000 or 10.50"),
    (r"""=\s*[^\s"'\[{#]""", 'put the value in "quotes"'),
)


def explained(error: ValueError, text: str) -> str:
    cause = f"not valid TOML: {error}"
    if not (found := re.search(r"\(at line (\d+), column", cause)):
        return cause
    line = text.split("\n")[int(found[1]) - 1].strip()[:_QUOTED]
    if re.search("overwrite|twice", cause):
        advice = "give it only once"
    else:
        advice = next((advice for slip, advice in _ADVICE if re.search(slip, line)), "")
    return f"line {found[1]} is `{line}`: {advice}" if advice else f"{cause}: `{line}`"
