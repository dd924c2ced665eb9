"""Joins the web app's files as they are served, so that a page loads in a handful of requests.

A stylesheet comes with those that it imports. A module is still a module with the same exports, at
the same address, but it brings along all that it imports and the start module does not. Each runs
once, whichever file brought it, and leaves its exports in a record that the start module keeps.

That is what a browser would have done only if no export changes and no imports form a cycle. So
just the forms below are understood, as the formatter lays them out, and any other is refused.
"""

import hashlib
import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from typing import Final

START: Final = "shell/main.js"

_IMPORT: Final = re.compile(r'\nimport (?:\{([\w\s,]*)\} from )?"(\.\.?/[^"]+)";')
_EXPORT: Final = re.compile(r"\nexport ((?:const|class|(?:async )?function\*?) (\w+))")
_STYLE_IMPORT: Final = re.compile(r'@import "([^"]+)";')
# Every module is one folder deep, so "../" leads to the same place from whichever file brought it.
_OTHER_FORM: Final = re.compile(r"\n(?:import|export)\b.*|import\.meta|import\((?![\"`]\.\./).*")
_TYPES: Final = re.compile(r"/\*\*.*?\*/", re.DOTALL)


class CannotJoin(Exception):
    def __init__(self, path: str, problem: str) -> None:
        super().__init__(f"{path} {problem}")


@dataclass(frozen=True, slots=True)
class _Module:
    imports: list[tuple[str, list[str]]]  # each path, with the names taken from it
    exports: list[str]
    body: str


class Modules:
    def __init__(self, sources: Mapping[str, str]) -> None:
        self._modules = {path: _parsed(path, text) for path, text in sources.items()}
        whole = "".join(path + sources[path] for path in sorted(sources))
        self._version = hashlib.blake2b(whole.encode(), digest_size=8).hexdigest()
        self._check_imports()

    def joined(self, path: str) -> str:
        if path == START:
            lines = [f'export const $modules = {{ version: "{self._version}" }};']
            brought = self._in_order(START, set())
        else:
            lines = [
                f'import {{ $modules }} from "../{START}";',
                f'if ($modules.version !== "{self._version}")',  # in a tab from before an upgrade
                '  throw new Error("this page is out of date", { cause: "upgrade" });',
            ]
            brought = self._in_order(path, set(self._in_order(START, set())))
        lines += map(self._run_once, brought)
        lines.append(f"export {_taking(path, self._modules[path].exports)}\n")
        return "\n".join(lines)

    def _in_order(self, path: str, seen: set[str]) -> list[str]:
        """As a browser runs them: each after its imports."""
        if path in seen:
            return []
        seen.add(path)
        imports = self._modules[path].imports
        return [*(each for other, _ in imports for each in self._in_order(other, seen)), path]

    def _run_once(self, path: str) -> str:
        module = self._modules[path]
        return "\n".join(
            [
                f'$modules["{path}"] ??= (function () {{',
                *(_taking(other, names) for other, names in module.imports),
                module.body,
                f"return {{ {', '.join(module.exports)} }};",
                "})();",
            ]
        )

    def _check_imports(self) -> None:
        order = TopologicalSorter[str]()
        for path, module in self._modules.items():
            for other, names in module.imports:
                if other not in self._modules:
                    raise CannotJoin(path, f"imports {other}, which is not there")
                if absent := set(names).difference(self._modules[other].exports):
                    raise CannotJoin(path, f"imports {min(absent)}, which {other} does not export")
                order.add(path, other)
        try:
            order.prepare()
        except CycleError as error:
            cycle = error.args[1]
            raise CannotJoin(cycle[0], f"imports itself: {' < '.join(cycle)}") from None


def stylesheet(path: str, sources: Mapping[str, str]) -> str:
    """An import gives way to its text each time, so the cascade is the same."""
    text = _STYLE_IMPORT.sub(
        lambda found: stylesheet(_resolved(found[1], path), sources), sources[path]
    )
    if "@import" in text or "url(" in text:
        raise CannotJoin(path, 'may name another file only by @import "PATH";')
    return text


def _parsed(path: str, source: str) -> _Module:
    if path.count("/") != 1:
        raise CannotJoin(path, "is not one folder deep")
    text = f"\n{source}"
    imports = [
        (_resolved(other, path), re.findall(r"\w+", names))
        for names, other in _IMPORT.findall(text)
    ]
    body = _EXPORT.sub(r"\n\1", _IMPORT.sub("", text))
    if other_form := _OTHER_FORM.search(_TYPES.sub("", body)):
        raise CannotJoin(path, f"has a form that cannot be joined: {other_form[0].strip()}")
    return _Module(imports, [name for _, name in _EXPORT.findall(text)], body)


def _resolved(relative: str, importer: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(importer), relative))


def _taking(path: str, names: list[str]) -> str:
    return f'const {{ {", ".join(names)} }} = $modules["{path}"];'
