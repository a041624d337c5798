PYTHON ?= $(shell command -v python3.15 || echo python3)
BIN := .venv/bin
PYTEST := $(BIN)/pytest --numprocesses=2

.PHONY: run test test-all lint bench translations

run: .venv/.installed
	$(BIN)/streamlit run app.py

test: .venv/.installed-dev
	$(PYTEST) --cache-clear -m "not extra"

test-all: test
	$(PYTEST) -m extra

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: .venv/.installed-dev
	$(BIN)/python -m benchmarks

translations: .venv/.installed-dev
	$(BIN)/python -m tools.translations

# A .venv that another Python made is replaced, and so is one whose Python has gone.
ifneq ($(shell $(BIN)/python tools/check_python.py 2>/dev/null && echo fits),fits)
.PHONY: .venv/pyvenv.cfg
endif

.venv/pyvenv.cfg:
	@$(PYTHON) tools/check_python.py
	$(PYTHON) -m venv --clear .venv

.venv/.installed: requirements.txt .venv/pyvenv.cfg
	$(BIN)/pip install -r requirements.txt
	touch $@

.venv/.installed-dev: requirements.txt requirements-dev.txt .venv/pyvenv.cfg
	$(BIN)/pip install -r requirements-dev.txt
	$(BIN)/python tools/build_gensim.py
	touch $@
