"""Compiles the hot modules with mypyc. It works on a copy, and never writes among the sources.

Usage: compile_engine.py DIRECTORY, which gets the extension modules under their packages' paths.
"""

import ast
import os
import shutil
import sys
import tempfile
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]

# Each costs about a second to compile, so a module is here only if every hand runs through it.
# None may define a refusal: a compiled class has no `vars`, which are its facts.
HOT = (
    "engine/handforhand/engine/button.py",
    "engine/handforhand/engine/cards.py",
    "engine/handforhand/engine/hand/betting.py",
    "engine/handforhand/engine/hand/dealer.py",
    "engine/handforhand/engine/hand/events.py",
    "engine/handforhand/engine/hand/pots.py",
    "engine/handforhand/engine/hand/state.py",
    "engine/handforhand/engine/orders.py",
    "engine/handforhand/engine/table/events.py",
    "engine/handforhand/engine/table/play.py",
    "engine/handforhand/engine/table/state.py",
    "engine/handforhand/engine/tournament/alarms.py",
    "engine/handforhand/engine/tournament/clock.py",
    "engine/handforhand/engine/tournament/entry.py",
    "engine/handforhand/engine/tournament/events/tables.py",
    "engine/handforhand/engine/tournament/flow.py",
    "engine/handforhand/engine/tournament/hands.py",
    "engine/handforhand/engine/tournament/layout.py",
    "engine/handforhand/engine/tournament/seating.py",
    "engine/handforhand/engine/tournament/state.py",
    "services/handforhand/client/bots/amateur.py",
    "services/handforhand/client/bots/odds.py",
    "services/handforhand/simulation/amateurs.py",
    "services/handforhand/simulation/turns.py",
)


def sources() -> dict[str, Path]:
    """All that the compiler is shown, by its path in a wheel: it copies their constants in too."""
    files = {*CHECKOUT.glob("engine/handforhand/**/*.py"), *(CHECKOUT / name for name in HOT)}
    return {"/".join(file.relative_to(CHECKOUT).parts[1:]): file for file in sorted(files)}


def spelled_out(source: str) -> str:
    """The same module, with what mypyc leaves out of a dataclass.

    Its `__init__` would stay interpreted, and that is most of what an event costs. Its fields would
    lose their exact types, from which the stored form is built. No line moves, so that a traceback
    still points into the source.
    """
    lines, afterwards = [*source.splitlines(), ""], ["import copyreg"]
    for node in ast.parse(source).body:
        if not (isinstance(node, ast.ClassDef) and _is_dataclass(node)):
            continue
        fields = {ast.unparse(it.target): it for it in node.body if isinstance(it, ast.AnnAssign)}
        for name, field in fields.items():
            hint = ast.unparse(field.annotation)
            afterwards.append(f"{node.name}.__dataclass_fields__[{name!r}].type = {hint}")
        if not fields or any(word in ast.unparse(node) for word in ("field(", "__post_init__")):
            continue
        blank = max(field.end_lineno for field in fields.values())
        if lines[blank]:
            raise SystemExit(f"{node.name} needs a blank line after its fields")
        lines[blank] = (
            f"    def __init__(self, {', '.join(map(ast.unparse, fields.values()))}) -> None: "
            + "; ".join(f"self.{name} = {name}" for name in fields)
            + "  # type: ignore[misc]"  # it may be frozen
        )
        # `copy` and `pickle` would call that `__init__` with no arguments.
        values = "".join(f"it.{name}, " for name in fields)
        afterwards.append(f"copyreg.pickle({node.name}, lambda it: (type(it), ({values})))")
    # As text, which the compiler leaves alone.
    return "\n".join([*lines, f"exec({'; '.join(afterwards)!r}, globals())", ""])


def _is_dataclass(node: ast.ClassDef) -> bool:
    return any(ast.unparse(each).startswith("dataclass") for each in node.decorator_list)


def main(destination: Path) -> None:
    from mypyc.build import mypycify
    from setuptools import setup

    hot = [name.partition("/")[2] for name in HOT]
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for name, file in sources().items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, name)
        for copy in map(Path, hot):
            copy.write_text(spelled_out(copy.read_text("utf-8")), "utf-8")
        # No library is installed where a wheel is built. `make lint` checks the types with them.
        alone = ["--no-site-packages", "--ignore-missing-imports", "--follow-imports=silent"]
        extensions = mypycify(
            ["--explicit-package-bases", *alone, *hot],
            opt_level="1",  # the time goes in calls to Python, which no higher level speeds up
            debug_level="0",
            group_name="handforhand.engine.compiled",
        )
        # Fused floats would play a seed differently, and a newer compiler may find more to warn of.
        for extension in extensions:
            extension.extra_compile_args = [
                *extension.extra_compile_args,
                "-ffp-contract=off",
                "-w",
            ]
        setup(
            name="handforhand",
            packages=[],
            ext_modules=extensions,
            script_args=["--quiet", "build_ext", "--build-lib", str(destination)],
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
