#!/bin/sh
# Installs a wheel, and then the last commit, each into a new environment, and plays a demo with it
# from outside the checkout.
# Usage: check-install.sh WHEEL
set -eu
checkout=$(cd "$(dirname "$0")/.." && pwd)
wheel=$(cd "$(dirname "$1")" && pwd)/$(basename "$1")
repository=$("$checkout/.venv/bin/python" -c \
  'import pathlib, sys; print(pathlib.Path(sys.argv[1]).as_uri())' "$checkout")

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

for source in "$wheel" "git+$repository"; do
  echo "Installing $source"
  rm -rf venv
  "$checkout/scripts/create-venv.sh" venv
  venv/bin/python -m pip install --quiet --disable-pip-version-check "$source"
  venv/bin/handforhand demo --players 12 --json >result.json
  venv/bin/python - <<'PYTHON'
import json
import sys

with open("result.json") as file:
    result = json.load(file)
if len(result["standings"]) != 12:
    sys.exit(f"The demo did not rank its 12 players: {result}")
print(f"The demo ranked its 12 players after {result['hands']} hands.")
PYTHON
done
