PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install $(PIP_OPTIONS)
NEW_ENOUGH := import sys; sys.exit(sys.version_info < (3, 11))
PYTEST := $(BIN)/pytest -p no:schemathesis
# Collecting every other file too would import all their libraries.
NAMING_POSTGRES = $(sort $(shell grep -rl --include='test_*.py' postgres tests))
# The tests start many processes, and each would compile the project again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run install test test-sqlite test-postgres check wheel bench

run: install
	$(BIN)/goldsmith serve --demo

install: .venv/installed

test: .venv/installed-dev
	@$(MAKE) --no-print-directory --jobs 2 test-sqlite test-postgres

test-sqlite: .venv/installed-dev
	$(PYTEST) --numprocesses 3 --dist worksteal

# It runs beside the other, so it keeps its output until it ends.
test-postgres: .venv/installed-dev
	said=$$($(BIN)/python -m tests.servers $(PYTEST) -m postgres $(NAMING_POSTGRES) 2>&1); code=$$?; printf '\n%s\n' "$$said"; exit $$code

check: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	home=$$(mktemp -d) && GOLDSMITH_HOME=$$home $(BIN)/goldsmith makemigrations --check --dry-run && rm -r $$home

wheel: .venv/installed-dev
	$(BIN)/python -m tests.wheel

bench: .venv/installed-dev
	$(BIN)/python -m bench $(ONLY)

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c '$(NEW_ENOUGH)' || { echo "Goldsmith needs Python 3.11 or later. Name one, as in: make run PYTHON=python3.13"; exit 1; }
	@$(BIN)/python -c '$(NEW_ENOUGH)' 2>/dev/null || $(PYTHON) -m venv --clear .venv
	@test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(INSTALL) --quiet --constraint constraints.txt --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(INSTALL) --quiet --constraint constraints.txt --editable '.[dev,server]'
	touch $@

# torch is large, so only CI installs it unasked. Without it the encoder's tests skip.
.venv/installed-encoder: .venv/installed-dev
	$(INSTALL) --quiet --constraint constraints.txt --editable '.[encoder]'
	touch $@
