"""Generates the Python stubs of protos/ into services/, or checks that they are current."""

import argparse
import importlib
import re
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import get_args

from google.protobuf.descriptor_pb2 import FileDescriptorProto, FileDescriptorSet

ROOT = Path(__file__).resolve().parent.parent
PROTOS = ROOT / "protos"
ENGINE = ROOT / "engine"
SERVICES = ROOT / "services"
PLUGINS = Path(sysconfig.get_path("scripts"))
PACKAGE_MARKER = b'"""Generated from protos/ by `make stubs`."""\n'
STORABLE_HEAD = '''"""Generated from protos/ by `make stubs`, and only for mypy.

It fails here on an event that has no message in protos/handforhand/store/ to be stored as.
"""

from typing import assert_never

'''
STORABLE_CHECK = """

def {}(event: {}) -> None:
    if not isinstance(
        event,
        (
{}        ),
    ):
        assert_never(event)
"""


def protoc(*arguments: str) -> None:
    command = [sys.executable, "-m", "grpc_tools.protoc", "--proto_path=.", *arguments]
    if subprocess.run(command, cwd=PROTOS, check=False).returncode != 0:
        sys.exit("The protos do not compile.")


def compile_protos(out: Path) -> Sequence[FileDescriptorProto]:
    sources = sorted(str(path.relative_to(PROTOS)) for path in PROTOS.rglob("*.proto"))
    with tempfile.NamedTemporaryFile() as descriptors:
        protoc(
            f"--plugin=protoc-gen-mypy={PLUGINS / 'protoc-gen-mypy'}",
            f"--python_out={out}",
            f"--mypy_out=quiet:{out}",
            f"--descriptor_set_out={descriptors.name}",
            *sources,
        )
        files = FileDescriptorSet.FromString(Path(descriptors.name).read_bytes()).file
    public = (file for file in files if file.package == "handforhand.v1")  # the rest go by relay
    if with_services := [file.name for file in public if file.service]:
        protoc(
            f"--plugin=protoc-gen-mypy_grpc={PLUGINS / 'protoc-gen-mypy_grpc'}",
            f"--grpc_python_out={out}",
            f"--mypy_grpc_out=quiet:{out}",
            *with_services,
        )
    return files


def storable(files: Iterable[FileDescriptorProto]) -> bytes:
    """A module in which mypy compares each union of events with the message of its name."""
    stored = {
        message.name: {field.type_name.rpartition(".")[2] for field in message.field}
        for file in files
        if file.package == "handforhand.store.v1"
        for message in file.message_type
        if message.name.endswith("Event")
    }
    modules, checks = set(), []
    for path in sorted(ENGINE.rglob("*.py")):  # the source, as a compiled module has no annotations
        declared = re.findall(r"^(\w+): ", path.read_text(), re.MULTILINE)
        where = ".".join(path.relative_to(ENGINE).with_suffix("").parts).removesuffix(".__init__")
        for name in sorted(stored.keys() & declared):
            union = getattr(importlib.import_module(where), name)
            classes = [c for c in get_args(union) if c.__name__ in stored[name]]
            modules |= {where, *(c.__module__ for c in classes)}
            listed = "".join(f"            {c.__module__}.{c.__name__},\n" for c in classes)
            function = re.sub("(?=[A-Z])", "_", name).lower()
            checks.append(STORABLE_CHECK.format(function, f"{where}.{name}", listed))
    imports = "".join(f"import {module}\n" for module in sorted(modules))
    return "".join([STORABLE_HEAD, imports, *checks]).encode()


def wanted_files() -> dict[Path, bytes]:
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch)
        protos = compile_protos(out)
        files = {path.relative_to(out): path.read_bytes() for path in out.rglob("*_pb2*")}
    for stub in list(files):
        packages = stub.parents[:-2]  # not `handforhand` itself, which is a namespace package
        files |= {package / "__init__.py": PACKAGE_MARKER for package in packages}
        files[packages[-1] / "py.typed"] = b""
    files[Path("handforhand/records/storable.py")] = storable(protos)
    return {SERVICES / path: content for path, content in files.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="change nothing; fail if out of date")
    only_check = parser.parse_args().check

    wanted = wanted_files()
    stale = [path for path in wanted if not path.exists() or path.read_bytes() != wanted[path]]
    orphans = [
        path
        for path in SERVICES.rglob("*_pb2*")
        if path.suffix in (".py", ".pyi") and path not in wanted
    ]
    if only_check:
        if names := "".join(f"\n  {path.relative_to(ROOT)}" for path in sorted(stale + orphans)):
            sys.exit(f"These stubs do not match protos/. Run `make stubs`.{names}")
        print("The stubs are current.")
        return
    for path in stale:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(wanted[path])
    for path in orphans:
        path.unlink()
    print(f"Wrote {len(stale)} files and removed {len(orphans)}.")


if __name__ == "__main__":
    main()
