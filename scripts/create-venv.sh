#!/bin/sh
# Creates a virtual environment that has pip, without root.
# Usage: [PYTHON=python3.12] create-venv.sh DIRECTORY
set -eu
venv=$1

fail() {
  printf '%s\n' "$@" >&2
  exit 1
}

recent_enough() { "$1" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; }

find_python() {
  if [ -n "${PYTHON:-}" ]; then set -- "$PYTHON"; else set -- python3 python3.14 python3.13 python3.12 python3.11; fi
  for python; do
    if recent_enough "$python"; then return; fi
  done
  fail "handforhand needs Python 3.11 or newer, but $1 is $("$1" --version 2>/dev/null || echo 'not such a Python')." \
    "Install one, or say where it is: make PYTHON=/path/to/python3.11"
}

# Debian and Ubuntu ship Python without ensurepip. Their pip wheel can be unpacked without root.
pip_from_debian() (
  interpreter=$(cd "$venv/bin" && pwd)/python
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  cd "$scratch" && apt-get download python3-pip-whl && dpkg-deb --extract ./*.deb . || exit 1
  set -- usr/share/python-wheels/pip-*.whl
  "$interpreter" "$1/pip" install --no-index "$1"
)

if "$venv/bin/python" -m pip --version >/dev/null 2>&1; then exit 0; fi

find_python
if ! recent_enough "$venv/bin/python"; then
  echo "Creating $venv with $("$python" --version)" >&2
  "$python" -m venv --clear --without-pip "$venv"
fi
{
  "$venv/bin/python" -m ensurepip ||
    "$python" -m pip --python "$venv/bin/python" install pip ||
    pip_from_debian
} >/dev/null 2>&1 ||
  fail "$python has neither ensurepip nor pip, and pip could not be fetched." \
    "On Debian and Ubuntu: sudo apt-get install python3-venv"
