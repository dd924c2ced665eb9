name: CI

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.event_name }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

env:
  HANDFORHAND_TEST_TOOLS: required

jobs:
  make:
    name: make ${{ matrix.target }}
    runs-on: ubuntu-24.04
    timeout-minutes: 180
    strategy:
      fail-fast: false
      matrix:
        # The long runs are weekly, or on request.
        target: >-
          ${{ fromJSON((github.event_name == 'push' || github.event_name == 'pull_request')
          && '["lint", "test", "check-install"]'
          || '["test-long", "test-cluster", "chaos", "sabotage"]') }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: requirements/dev.txt
      - run: make tools
      - run: make ${{ matrix.target }}

  # The tests run the compose file's commands as plain processes. This runs the containers.
  containers:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    env:
      COMPOSE_PROFILES: https,monitoring
      HTTP_PORT: "0"
      GRPC_PORT: "0"
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: docker compose up --detach --wait --scale gateway=2 --scale table=2
      - run: curl --fail --insecure --retry 5 --retry-all-errors https://localhost/readyz
      - run: >-
          docker compose exec -T gateway
          handforhand load --server 127.0.0.1:50051 --players 18 --seconds 10
      - if: failure()
        run: docker compose logs
