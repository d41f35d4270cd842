PYTHON ?= python3
BIN := .venv/bin
# The folder of real data sets, for the long checks and for the tests that skip without it.
DATA ?= $(or $(RUMORWATCH_TEST_DATA),../shared/data)
PIP = $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable

.PHONY: install demo test lint faults verify bench constraints

install: .venv/.base

.venv/.base: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit("Python 3.11 or later is needed: name one, as in make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	@echo "Installing rumorwatch and its libraries in .venv. This takes a minute or two."
	@$(PYTHON) -m venv .venv
	@$(PIP) .
	@touch $@

.venv/.dev: .venv/.base
	@echo "Installing the test tools and TensorFlow."
	@$(PIP) '.[dev,papers]'
	@touch $@

.venv/.bench: .venv/.dev
	@$(PIP) '.[bench]'
	@touch $@

demo: .venv/.base
	@$(BIN)/rumorwatch demo $(if $(DUMP),"$(DUMP)") $(if $(KAFKA),--kafka "$(KAFKA)")

test: .venv/.dev
	RUMORWATCH_TEST_DATA="$(DATA)" $(BIN)/pytest --numprocesses 2 --dist loadfile

lint: .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

faults: .venv/.dev
	RUMORWATCH_TEST_DATA="$(DATA)" $(BIN)/pytest -m long --capture=no tests/faults

verify: .venv/.dev
	$(BIN)/python benchmarks/verify.py "$(DATA)"
	$(BIN)/python benchmarks/papers.py "$(DATA)"

bench: .venv/.bench
	$(if $(PARTS),,$(BIN)/python -m benchmarks.desk)
	$(BIN)/python -m benchmarks.speed "$(DATA)" $(PARTS)

# After a change to the dependencies in pyproject.toml.
constraints:
	uv pip compile --quiet --universal --python-version 3.11 --all-extras --no-header --no-annotate \
		--output-file constraints.txt pyproject.toml
