PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench experiment pins

run: .venv/installed
	$(BIN)/smokeweb serve $(ARGS)

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses 2 --dist worksteal $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks $(ARGS)

experiment: .venv/installed-dev
	$(BIN)/python -m benchmarks.papers $(NAME)

pins: .venv/installed-dev
	$(BIN)/uv pip compile pyproject.toml $(PIN) -o requirements.txt
	$(BIN)/uv pip compile pyproject.toml $(PIN) --extra train --extra dev -c requirements.txt -o requirements-dev.txt

PIN := --quiet --universal --python-version 3.11 --no-header --no-annotate

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: requirements.txt pyproject.toml | $(BIN)/python
	@echo "Installing into .venv. The first time takes a minute or two."
	$(BIN)/pip install --quiet --disable-pip-version-check -r requirements.txt -e .
	touch $@

.venv/installed-dev: requirements-dev.txt .venv/installed
	$(BIN)/pip install --quiet --disable-pip-version-check -r requirements-dev.txt
	touch $@
