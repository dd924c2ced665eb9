"""Writes docs/integrate/reference.md and openapi.json from the public protos, or checks them."""

import argparse
import re
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from google.protobuf.descriptor_pb2 import (
    DescriptorProto,
    EnumDescriptorProto,
    FieldDescriptorProto,
    FileDescriptorProto,
    FileDescriptorSet,
    MethodDescriptorProto,
    ServiceDescriptorProto,
)
from openapi import OpenApi
from stubs import PROTOS, ROOT, SERVICES, protoc

from handforhand.gateway.security.permissions import RULES, PlayerField
from handforhand.v1.auth_service_pb2 import Role

PAGE = ROOT / "docs/integrate/reference.md"
OPENAPI = SERVICES / "handforhand" / "gateway" / "http" / "openapi.json"
PACKAGE = "handforhand.v1"
CONVENTIONS = "Throughout the API"  # a paragraph that starts so is moved to the top of the page

# In the order in which a newcomer needs them. Any other file follows.
FIRST_FILES = (
    "auth_service tournament_service play_service table_service director_service ledger_service"
)

INTRODUCTION = f"""\
<!-- Generated from protos/ by `make stubs`. To change it, change a proto's comment. -->
# API reference

Every call and type of the package `{PACKAGE}`. A call's path is `/{PACKAGE}.SERVICE/CALL`.
Start with [the guide](README.md); [Errors](errors.md) has every reason for a refusal."""

Blocks = Iterator[str]  # of Markdown, to be set apart by blank lines


def public_files() -> list[FileDescriptorProto]:
    sources = sorted((PROTOS / PACKAGE.replace(".", "/")).glob("*.proto"))
    rank = {name: index for index, name in enumerate(FIRST_FILES.split())}
    sources.sort(key=lambda path: rank.get(path.stem, len(rank)))
    names = [str(path.relative_to(PROTOS)) for path in sources]
    with tempfile.NamedTemporaryFile() as out:
        protoc("--include_source_info", f"--descriptor_set_out={out.name}", *names)
        files = FileDescriptorSet.FromString(Path(out.name).read_bytes()).file
    return sorted(files, key=lambda file: names.index(file.name))


def comments_in(file: FileDescriptorProto) -> Iterator[tuple[str, str]]:
    """Each with the name of what it stands above, as `Prompt.to_call`, or else of its file."""
    for location in file.source_code_info.location:
        if text := re.sub(r"(?m)^ ", "", location.leading_comments).strip():
            part: Any = file
            names = []
            for number, index in zip(location.path[::2], location.path[1::2], strict=False):
                part = getattr(part, part.DESCRIPTOR.fields_by_number[number].name)[index]
                names.append(getattr(part, "name", ""))
            yield ".".join(names) or file.name, text


class Reference:
    def __init__(self, files: Sequence[FileDescriptorProto]) -> None:
        self.files = files
        self.comments = dict(pair for file in files for pair in comments_in(file))
        self.messages = {each.name: each for file in files for each in file.message_type}
        self.headings: dict[str, str] = {}  # under which each name is described
        for file in files:
            for message in file.message_type:
                self._place(message.name, message.name, (*message.field, *message.oneof_decl))
            for enum in file.enum_type:
                self._place(enum.name, enum.name, enum.value)
        for service in (service for file in files for service in file.service):
            self._place(service.name, service.name)
            for call in service.method:
                self._place(call.name, call.name)
                self.headings[f"{service.name}.{call.name}"] = call.name
                for name in map(short, (call.input_type, call.output_type)):
                    self._place(name, call.name, self.messages[name].field)

    def _place(self, name: str, heading: str, members: Iterable[Any] = ()) -> None:
        if name == heading and name in self.headings:
            sys.exit(f"Two things are called {name}, so a link could not tell them apart.")
        self.headings[name] = heading
        self.headings |= {f"{name}.{member.name}": heading for member in members}

    def page(self) -> Blocks:
        yield INTRODUCTION
        services = [(file, service) for file in self.files for service in file.service]
        yield table(
            ("Service", "Calls"),
            (
                (self.link(service.name), ", ".join(self.link(c.name) for c in service.method))
                for _, service in services
            ),
        )
        for file in self.files:
            yield from (part for part in self.header(file) if part.startswith(CONVENTIONS))
        for file, service in services:
            yield from self.service(file, service)
        for file in self.files:
            yield from self.types(file)

    def header(self, file: FileDescriptorProto) -> list[str]:
        return self.prose(file.name).split("\n\n")

    def preface(self, file: FileDescriptorProto) -> Blocks:
        yield from (part for part in self.header(file) if not part.startswith(CONVENTIONS))
        yield f"Source: [{Path(file.name).name}](../../protos/{file.name})"

    def service(self, file: FileDescriptorProto, service: ServiceDescriptorProto) -> Blocks:
        yield f"## {service.name}"
        yield self.prose(service.name)
        yield from self.preface(file)
        for call in service.method:
            yield from self.call(service, call)

    def call(self, service: ServiceDescriptorProto, call: MethodDescriptorProto) -> Blocks:
        yield f"### {call.name}"
        yield self.prose(f"{service.name}.{call.name}")
        yield f"**Who may call it:** {callers(call.name)}"
        for name, title, streams in (
            (short(call.input_type), "request", call.client_streaming),
            (short(call.output_type), "response", call.server_streaming),
        ):
            title = f"Stream of {title}s" if streams else title.capitalize()
            yield f"**{title}:** `{name}`. {self.prose(name)}"
            yield self.fields(self.messages[name])

    def types(self, file: FileDescriptorProto) -> Blocks:
        """Those that are no call's request or response."""
        parts: list[DescriptorProto | EnumDescriptorProto] = [*file.message_type, *file.enum_type]
        if not (parts := [part for part in parts if self.headings[part.name] == part.name]):
            return
        yield f"## Types in {Path(file.name).name}"
        if not file.service:
            yield from self.preface(file)
        for part in parts:
            yield f"### {part.name}"
            yield self.prose(part.name)
            yield self.fields(part) if isinstance(part, DescriptorProto) else self.values(part)

    def fields(self, message: DescriptorProto) -> str:
        rows = []
        for field in message.field:
            kind = self.type_of(field, message)
            if field.HasField("oneof_index") and not field.proto3_optional:
                kind += f", in the oneof `{message.oneof_decl[field.oneof_index].name}`"
            rows.append((f"`{field.name}`", kind, self.prose(f"{message.name}.{field.name}")))
        return table(("Field", "Type", "Description"), rows) if rows else ""

    def values(self, enum: EnumDescriptorProto) -> str:
        rows = [
            (f"`{value.name}`", str(value.number), self.prose(f"{enum.name}.{value.name}"))
            for value in enum.value
        ]
        columns = 3 if any(row[2] for row in rows) else 2
        return table(("Value", "Number", "Description")[:columns], (row[:columns] for row in rows))

    def type_of(self, field: FieldDescriptorProto, message: DescriptorProto) -> str:
        name = short(field.type_name)
        for nested in message.nested_type:
            if nested.name == name and nested.options.map_entry:
                return "map from {} to {}".format(*(self.type_of(f, nested) for f in nested.field))
        if field.type_name.startswith(f".{PACKAGE}."):
            name = self.link(name)
        name = name or FieldDescriptorProto.Type.Name(field.type).removeprefix("TYPE_").lower()
        if field.label == field.LABEL_REPEATED:
            return f"repeated {name}"
        return f"optional {name}" if field.proto3_optional else name

    def prose(self, name: str) -> str:
        """Its comment, with a link for each `Name` or `Name.member` in it."""

        def linked(match: re.Match[str]) -> str:
            if match[1] not in self.headings:
                sys.exit(f"The comment on {name} mentions {match[0]}, which is not in {PACKAGE}.")
            return self.link(match[1], match[0])

        return re.sub(r"`([A-Z][a-z]\w*(?:\.\w+)?)`", linked, self.comments.get(name, ""))

    def link(self, name: str, text: str = "") -> str:
        return f"[{text or name}](#{self.headings[name].lower()})"


def callers(call: str) -> str:
    rule = RULES[call]
    roles = [name.removeprefix("ROLE_").lower() for name, n in Role.items() if n in rule.roles]
    own = "player" in roles and rule.player_field in (PlayerField.ACTOR, PlayerField.FILTER)
    return f"{', '.join(roles)}.{' A player may name only themselves.' * own}"


def short(type_name: str) -> str:
    return type_name.rpartition(".")[2]


def table(titles: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def line(cells: Sequence[str]) -> str:
        return "| " + " | ".join(" ".join(c.split()).replace("|", r"\|") for c in cells) + " |"

    return "\n".join([line(titles), "|---" * len(titles) + "|", *map(line, rows)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="change nothing; fail if out of date")
    only_check = parser.parse_args().check

    reference = Reference(public_files())
    for path, wanted in {
        PAGE: "\n\n".join(filter(None, reference.page())) + "\n",
        OPENAPI: OpenApi(reference.files, reference.comments, callers).text(),
    }.items():
        name = path.relative_to(ROOT)
        if path.exists() and path.read_bytes() == wanted.encode():
            print(f"{name} is current.")
        elif only_check:
            sys.exit(f"{name} does not match protos/ and the permissions. Run `make stubs`.")
        else:
            path.write_bytes(wanted.encode())
            print(f"Wrote {name}.")


if __name__ == "__main__":
    main()
