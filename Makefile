# Every target installs what it needs into .venv, without root. Paths are relative throughout, so
# the checkout's own path may hold spaces.

BIN := .venv/bin
PIP := $(BIN)/python -m pip --quiet --disable-pip-version-check
LOCK := $(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 \
	--generate-hashes --no-header

SEED := 1
SEEDS := 100
FIRST := 1

# The protos as they were last released.
BASELINE := protos/released.binpb

export PATH := $(CURDIR)/.tools/bin:$(PATH)

# The tests start many processes, and each would compile every library anew.
unexport PYTHONDONTWRITEBYTECODE

# Stamps, each as new as its last install.
RUN := .venv/installed-run
DEV := .venv/installed-dev

# HANDFORHAND_COMPILE is auto, never or required: see scripts/build_hook.py.
HANDFORHAND_COMPILE ?= auto
COMPILED := $(if $(filter never,$(HANDFORHAND_COMPILE)),,.venv/compiled-$(HANDFORHAND_COMPILE))
COMPILED_FROM := scripts/build_hook.py $(wildcard scripts/compile*) \
	$(shell find engine services/handforhand/client/bots services/handforhand/simulation -name '*.py')

.PHONY: help demo serve compile tools test test-long test-cluster chaos simulate-faults sabotage bench lint format stubs baseline lock wheel check-install
.NOTPARALLEL:

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-16s %s\n", $$1, $$2 }' Makefile

demo: $(RUN) $(COMPILED) ## Watch bots play a tournament (ARGS="--players 200")
	@$(BIN)/handforhand demo $(ARGS)

serve: $(RUN) $(COMPILED) ## Run the server on this machine (ARGS="--grpc-port 50051")
	@$(BIN)/handforhand serve $(ARGS)

compile: $(COMPILED) ## Compile the engine, as the targets that run it do when it has changed

tools: ## Install the programs that lint and the tests need beyond Python (Debian or Ubuntu)
	scripts/install-tools.sh

test: $(DEV) $(COMPILED) ## Run the tests, on every core (ARGS="tests/engine -x")
	$(BIN)/pytest --numprocesses auto $(ARGS)

test-long: $(DEV) $(COMPILED) ## Run the tests with 20 times as many random hands and tournaments
	HANDFORHAND_TEST_SCALE=20 $(BIN)/pytest --numprocesses auto --timeout 6000 $(ARGS)

test-cluster: $(DEV) $(COMPILED) ## Run the end-to-end tests on a Redis Cluster and under Sentinel, then play through failovers
	HANDFORHAND_TEST_REDIS=cluster $(BIN)/pytest tests/e2e $(ARGS)
	HANDFORHAND_TEST_REDIS=sentinel $(BIN)/pytest tests/e2e $(ARGS)
	$(BIN)/pytest tests/faults/failovers.py $(ARGS)

chaos: $(DEV) $(COMPILED) ## Play through 200 faults and check every promise (SEED=7), then time recoveries
	HANDFORHAND_TEST_FAULTS=200 HANDFORHAND_TEST_SEED=$(SEED) $(BIN)/pytest -s --timeout 1200 tests/faults/test_chaos.py
	$(BIN)/python -m tests.faults.recovery

simulate-faults: $(DEV) $(COMPILED) ## Simulate the whole system under seeded faults (SEEDS=100 FIRST=1 ARGS=--trace)
	@$(BIN)/python -m tests.faults.simulation $(SEEDS) $(FIRST) $(ARGS)

sabotage: $(DEV) ## Take out each promise's mechanism in turn, and check that its test and a seed fail
	$(BIN)/python -m tests.faults.sabotage $(ARGS)

bench: $(DEV) $(COMPILED) ## Measure the engine, years of history, and a server with 10,000 players: 40 minutes or more
	$(BIN)/python -m benchmarks.engine
	$(BIN)/python -m benchmarks.simulate
	$(BIN)/python -m benchmarks.fair_deal
	-$(BIN)/python -m benchmarks.replay
	$(BIN)/python -m benchmarks.scaling
	$(BIN)/python -m benchmarks.start
	$(BIN)/python -m benchmarks.pairs
	$(BIN)/python -m benchmarks.history
	$(BIN)/python -m benchmarks.field $(ARGS)
	$(BIN)/python -m benchmarks.browsers

lint: $(DEV) ## Check style, types, import boundaries, stubs, and that no proto breaks
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/buf lint protos
	$(BIN)/buf breaking protos --against $(BASELINE)
	$(BIN)/python scripts/stubs.py --check
	$(BIN)/python scripts/reference.py --check
	scripts/lint-web.sh

format: $(DEV) ## Sort imports, and format the Python and the web app
	$(BIN)/ruff check --select I --fix .
	$(BIN)/ruff format .
	scripts/lint-web.sh --write

stubs: $(DEV) ## Generate the Python stubs and the API reference from protos/
	$(BIN)/python scripts/stubs.py
	$(BIN)/python scripts/reference.py

baseline: $(DEV) ## At a release: freeze the protos as they are, for the check in `make lint`
	$(BIN)/buf build protos --exclude-source-info --output $(BASELINE)

lock: ## Bring the locks in line with pyproject.toml (ARGS=--upgrade for newer versions)
	@scripts/create-venv.sh .venv
	$(PIP) install uv
	$(LOCK) $(ARGS) --output-file requirements/run.txt
	$(LOCK) $(ARGS) --output-file requirements/dev.txt --extra dev --constraint requirements/run.txt

wheel: ## Build into dist/ the wheel for any machine, whose engine is not compiled
	@scripts/create-venv.sh .venv
	rm -f dist/handforhand-*.whl
	HANDFORHAND_COMPILE=never $(PIP) wheel --no-deps --wheel-dir dist .

check-install: wheel ## Play a demo from the wheel, and from the last commit with and without a compiler
	scripts/check-install.sh dist/handforhand-*.whl

# This speaks on standard error, which leaves standard output to `make demo ARGS=--json`.
.venv/installed-%: requirements/%.txt pyproject.toml
	@scripts/create-venv.sh .venv
	@echo "Installing $< into .venv" >&2
	@$(PIP) install --no-compile --no-deps --require-hashes --requirement $< >&2
	@HANDFORHAND_COMPILE=never $(PIP) install --no-deps --editable . >&2
	@touch $@

.venv/compiled-%: $(COMPILED_FROM)
	@scripts/create-venv.sh .venv
	@rm -f .venv/compiled-*
	@scripts/compile-for-venv.sh .venv
	@touch $@
