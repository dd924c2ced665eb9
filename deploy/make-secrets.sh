#!/bin/sh
# Generates the secrets of docker-compose.yml that are missing, and keeps those that exist.
# Usage: make-secrets.sh DATA_DIRECTORY GRAFANA_DIRECTORY
set -eu
data=$1 grafana=$2
umask 077

# Usage: write FILE MODE LINE. The file is whole or absent, even after a power cut.
write() {
  printf '%s\n' "$3" >"$1.draft"
  chmod "$2" "$1.draft"
  sync "$1.draft"
  mv "$1.draft" "$1"
}

generate() {
  if [ -s "$1" ]; then return; fi
  random=$(python -c 'import secrets; print(secrets.token_hex(32))')
  write "$1" "$2" "$random"
  echo "Generated $1"
}

generate "$data/secret" 600
generate "$data/valkey-password" 600
generate "$grafana/password" 644 # Grafana is another user, and alone shares that volume
password=$(cat "$data/valkey-password")
write "$data/valkey-password.conf" 600 "requirepass $password"
mkdir -p "$data/valkey"
