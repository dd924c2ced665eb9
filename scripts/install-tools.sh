#!/bin/sh
# Installs the programs that the tests need beyond Python, on Debian or Ubuntu: only those that are
# missing. System packages need root or sudo. The rest go into .tools/, which tests/tools.py searches.
# Meanwhile it installs .venv, and compiles the engine.
# Usage: make tools
set -eu
cd "$(dirname "$0")/.."
tools=$PWD/.tools
installer=$tools/downloads/installer
PATH=$tools/bin:$PATH
mkdir -p "$tools/bin"

fail() {
  printf '%s\n' "$@" >&2
  exit 1
}

have() { command -v "$1" >/dev/null; }

have_recent_node() {
  have node && have npm && node -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)'
}

# Debian 12's docker-compose and Caddy are too old for our files.
reads_our_compose_file() { docker-compose config --quiet 2>/dev/null; }
reads_our_caddyfile() { DOMAIN=localhost caddy adapt --config deploy/caddy/Caddyfile >/dev/null 2>&1; }

as_root() {
  if [ "$(id -u)" = 0 ]; then
    "$@"
  else
    have sudo || fail "This needs root, and there is no sudo: $*"
    sudo "$@"
  fi
}

# Puts .tools/FILE on the path.
link() { ln -sf "../$1" "$tools/bin/"; }

update_lists() {
  [ -n "${updated:-}" ] || as_root apt-get update -qq
  updated=yes
}

offered() {
  update_lists
  LC_ALL=C apt-cache policy "$1" | grep -q 'Candidate: [0-9]'
}

# While this file exists and refuses, no package starts a service.
forbid_services() {
  policy=/usr/sbin/policy-rc.d
  [ ! -e $policy ] || return 0
  trap 'as_root rm -f $policy' EXIT
  trap 'exit 1' HUP INT TERM
  printf '#!/bin/sh\nexit 101\n' | as_root tee $policy >/dev/null
  as_root chmod +x $policy
}

# Usage: from_apt PACKAGE...
from_apt() {
  for package; do
    shift
    dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null |
      grep -qx installed || set -- "$@" "$package"
  done
  [ $# -gt 0 ] || return 0
  echo "Installing $*"
  update_lists
  forbid_services
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --yes --no-install-recommends "$@" >/dev/null
}

# py-rattler as it is locked, apart from .venv, which may be waiting for its Python.
install_installer() {
  scripts/create-venv.sh "$installer"
  awk '/^[^ ]/ { wanted = /^py-rattler==/ } wanted' requirements/run.txt >"$installer/lock.txt"
  "$installer/bin/python" -m pip --quiet --disable-pip-version-check \
    install --no-compile --no-deps --require-hashes --requirement "$installer/lock.txt"
}

# Usage: from_conda_forge PACKAGE[CONSTRAINT] PROGRAM...
from_conda_forge() {
  spec=$1 package=${1%%[<=>]*}
  shift
  echo "Installing $package into .tools"
  rm -rf "${tools:?}/$package"
  [ -d "$installer" ] || install_installer
  "$installer/bin/python" - "$spec" "$tools/$package" "$tools/downloads" <<'PYTHON'
import asyncio
import os
import sys
from pathlib import Path

import rattler


async def install(spec: str, prefix: Path, cache: Path) -> None:
    records = await rattler.solve(
        sources=["conda-forge"],
        specs=[spec],
        gateway=rattler.Gateway(cache_dir=cache / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=cache / "packages", show_progress=False)


asyncio.run(install(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])))
os._exit(0)  # rattler's threads may still be calling into Python
PYTHON
  for program; do link "$package/bin/$program"; done
}

# For Ubuntu, which has Chromium only as a snap, and that needs a service.
install_playwrights_chromium() {
  echo "Installing Playwright's Chromium into .tools"
  python=$PWD/.venv/bin/python
  forbid_services
  as_root "$python" -m playwright install-deps chromium
  PLAYWRIGHT_BROWSERS_PATH=$tools/playwright "$python" -m playwright install --only-shell chromium
  ln -sf "$tools"/playwright/chromium_headless_shell-*/*/*headless?shell "$tools/bin/chromium-headless-shell"
}

# It is unpacked, since installing the package would set up a server.
install_prometheus() {
  echo "Installing Prometheus into .tools"
  set -- prometheus
  if offered promtool; then set -- "$@" promtool; fi # where it is a package of its own
  mkdir -p "$tools/downloads"
  (cd "$tools/downloads" && apt-get download -qq -o APT::Sandbox::User=root "$@")
  for package; do dpkg-deb --extract "$tools/downloads/$package"_*.deb "$tools/prometheus"; done
  link prometheus/usr/bin/prometheus
  link prometheus/usr/bin/promtool
}

install_from_apt() {
  set --
  if ! have chromium-headless-shell && offered chromium-headless-shell; then
    set -- chromium-headless-shell
  fi
  # Unless 1-5 is named, apt picks an older protobuf library, which the generated code cannot use.
  from_apt "$@" curl jq wget gcc libc6-dev fonts-dejavu-core fonts-inter \
    golang-go protobuf-compiler libprotobuf-dev protoc-gen-go protoc-gen-go-grpc \
    golang-google-grpc-dev golang-google-protobuf-dev golang-github-golang-protobuf-1-5-dev
  { have prometheus && have promtool; } || install_prometheus
}

install_from_conda_forge() {
  # This build runs the tests in two thirds of the time of one that pyenv compiles.
  if [ ! -d .venv ] && [ -z "${PYTHON:-}" ]; then
    from_conda_forge 'python>=3.11,<3.12'
    chosen=$tools/python/bin/python3
  fi
  PYTHON=${chosen:-${PYTHON:-}} scripts/create-venv.sh .venv
  make --no-print-directory --silent .venv/installed-dev &
  installing=$!
  # Without a compiler yet, it is left to the first target that needs it.
  if have gcc; then make --no-print-directory --silent compile; fi &
  have_recent_node || from_conda_forge 'nodejs>=22,<23' node npm npx
  scripts/install-node-modules.sh
  have grpcurl || from_conda_forge grpcurl grpcurl
  reads_our_compose_file || from_conda_forge docker-compose docker-compose
  have kubectl || from_conda_forge kubernetes-client kubectl
  reads_our_caddyfile || from_conda_forge 'caddy>=2.10' caddy
  have actionlint || from_conda_forge actionlint actionlint
  have shellcheck || from_conda_forge shellcheck shellcheck
  { have initdb && have postgres; } || from_conda_forge postgresql initdb postgres
  wait $installing
  wait $!
}

have apt-get || fail "This script is for Debian and Ubuntu. Elsewhere, install the programs that it names."
rm -rf "$tools/downloads"

install_from_conda_forge &
install_from_apt
wait $!
have chromium-headless-shell || install_playwrights_chromium

rm -rf "$tools/downloads"
