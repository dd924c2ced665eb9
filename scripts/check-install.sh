#!/bin/sh
# Installs a wheel, and then the last commit with no compiler and with one, each into a new
# environment, and plays a demo with it from outside the checkout.
# Usage: check-install.sh WHEEL
set -eu
checkout=$(cd "$(dirname "$0")/.." && pwd)
wheel=$(cd "$(dirname "$1")" && pwd)/$(basename "$1")
repository=$("$checkout/.venv/bin/python" -c \
  'import pathlib, sys; print(pathlib.Path(sys.argv[1]).as_uri())' "$checkout")

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# Usage: check SOURCE COMPILER True|False, for whether the engine should then be compiled
check() {
  echo "Installing $1, with $2 for a compiler"
  rm -rf venv
  "$checkout/scripts/create-venv.sh" venv
  CC=$2 HANDFORHAND_COMPILE=auto venv/bin/python -m pip install --quiet --disable-pip-version-check "$1"
  venv/bin/handforhand version --json --data-dir empty >version.json 2>/dev/null
  venv/bin/handforhand demo --players 12 --json >result.json
  venv/bin/python - "$3" <<'PYTHON'
import json
import sys

with open("version.json") as file:
    if str(json.load(file)["compiled"]) != sys.argv[1]:
        sys.exit(f"`compiled` should be {sys.argv[1]} in `handforhand version`.")
with open("result.json") as file:
    result = json.load(file)
if len(result["standings"]) != 12:
    sys.exit(f"The demo did not rank its 12 players: {result}")
print(f"The demo ranked its 12 players after {result['hands']} hands.")
PYTHON
}

check "$wheel" no-such-program False
check "git+$repository" no-such-program False
check "git+$repository" "${CC:-cc}" True
