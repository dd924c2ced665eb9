#!/bin/sh
# Gives an environment that runs this checkout a compiled engine: see compiled_finder.py.
# Usage, from the repository's root: compile-for-venv.sh DIRECTORY
set -eu
venv=$1

echo "Compiling the engine for $venv, which takes about a minute" >&2
rm -rf "$venv/compiled" "$venv/compiling"
"$venv/bin/python" -m pip --quiet --disable-pip-version-check \
  install --no-deps --no-compile --target "$venv/compiling" . >&2
if [ -z "$(find "$venv/compiling" -name '*.so')" ]; then
  echo "It will run uncompiled, and more slowly. HANDFORHAND_COMPILE=required says why." >&2
fi

libraries=$("$venv/bin/python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
cp scripts/compiled_finder.py "$libraries/_handforhand_compiled.py"
echo "import _handforhand_compiled" >"$libraries/handforhand_compiled.pth"
mv "$venv/compiling" "$venv/compiled"
