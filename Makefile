PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench translations

run: .venv/.installed
	$(BIN)/streamlit run app.py

test: .venv/.installed-dev
	$(BIN)/pytest

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: .venv/.installed-dev
	$(BIN)/python -m benchmarks

translations: .venv/.installed-dev
	$(BIN)/python -m tools.translations

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.installed: requirements.txt | $(BIN)/pip
	$(BIN)/pip install -r requirements.txt
	touch $@

.venv/.installed-dev: requirements.txt requirements-dev.txt | $(BIN)/pip
	$(BIN)/pip install -r requirements-dev.txt
	touch $@
