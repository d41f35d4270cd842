PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
# The folder of real data sets, for `verify`, `bench` and the tests that skip without it.
DATA ?= $(or $(RUMORWATCH_TEST_DATA),../shared/data)

.PHONY: install demo test lint faults verify bench constraints

install: $(READY)

$(READY): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: run make PYTHON=python3.11")'
	@echo "Installing rumorwatch and its libraries in .venv. This takes a minute or two."
	@$(PYTHON) -m venv .venv
	@$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	@touch $@

demo: $(READY)
	@$(BIN)/rumorwatch demo $(if $(DUMP),"$(DUMP)") $(if $(KAFKA),--kafka "$(KAFKA)")

test: $(READY)
	RUMORWATCH_TEST_DATA="$(DATA)" $(BIN)/pytest

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

faults: $(READY)
	RUMORWATCH_TEST_DATA="$(DATA)" $(BIN)/pytest -m long --capture=no tests/faults

verify: $(READY)
	$(BIN)/python benchmarks/verify.py "$(DATA)"

bench: $(READY)
	$(BIN)/python -m benchmarks.speed "$(DATA)" $(PARTS)

# After a change to the dependencies in pyproject.toml.
constraints:
	uv pip compile --quiet --universal --python-version 3.11 --extra dev --no-header --no-annotate \
		--output-file constraints.txt pyproject.toml
