PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/pytest --numprocesses 3 --dist worksteal
ON_POSTGRES_TOO := tests/queue tests/crowd/test_money.py tests/crowd/test_pitfalls.py tests/crowd/test_transactions.py

.PHONY: run install test check wheel bench

run: install
	$(BIN)/goldsmith serve --demo

install: .venv/installed

test: .venv/installed-dev
	$(PYTEST)
	$(BIN)/python -m tests.servers $(PYTEST) $(ON_POSTGRES_TOO)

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
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet $(PIP_OPTIONS) --constraint constraints.txt --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet $(PIP_OPTIONS) --constraint constraints.txt --editable '.[dev,server,encoder]'
	touch $@
