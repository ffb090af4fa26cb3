PYTHON ?= python3
BIN := .venv/bin

PYTEST := $(BIN)/pytest --numprocesses=2 --dist=loadgroup

.PHONY: start test test-all lint bench freeze animation

start: .venv/installed
	$(BIN)/course start

# The matrices are small, so more BLAS threads only get in each other's way.
test test-all bench: export OPENBLAS_NUM_THREADS = 1

test: lint
	$(PYTEST) --nbval -m "not slow"

test-all: lint
	$(PYTEST) --nbval --rerun-lessons

lint: .venv/installed-for-tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/installed-for-tests
	$(BIN)/python -m benchmarks.solvers
	$(BIN)/python -m benchmarks.trees
	$(BIN)/python -m benchmarks.panels
	$(BIN)/python -m benchmarks.playground
	$(BIN)/python -m benchmarks.lessons
	$(BIN)/python -m benchmarks.classroom
	$(BIN)/python -m benchmarks.own_table
	$(BIN)/python -m benchmarks.lite
	$(BIN)/python -m benchmarks.simd
	$(BIN)/python -m benchmarks.book

freeze: .venv/installed-for-tests
	$(BIN)/python -m tests.released.freeze

animation: .venv/installed
	$(BIN)/python -m docs.make_animation

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("The course needs Python 3.11 or later. Name one like this: make start PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/installed: requirements.txt pyproject.toml hatch_build.py | $(BIN)/pip
	$(BIN)/pip install -r requirements.txt
	touch $@

.venv/installed-for-tests: pyproject.toml constraints.txt hatch_build.py | $(BIN)/pip
	$(BIN)/pip install -c constraints.txt -e ".[test]"
	touch $@ .venv/installed
