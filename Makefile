# make demo        installs the core in .venv, and grades the example class
# make test-quick  adds the development tools, and runs the tests that are not marked slow, in a minute or two
# make test        runs every test
#
# Name another Python like this: make demo PYTHON=python3.15. Later commands keep to it.
VENV := .venv
BIN := $(VENV)/bin
PYTHON ?= $(if $(wildcard $(VENV)/core-installed),$(BIN)/python,python3)
CONSTRAINTS := constraints.txt
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint $(CONSTRAINTS) --editable
PYTEST := $(BIN)/pytest -n auto --dist loadfile -rs
IS_SUPPORTED := import sys; sys.stdout.write("yes" * (sys.version_info >= (3, 15)))
IDENTITY := import sys; print(sys.base_prefix, sys.version)

.PHONY: install demo test-quick test lint verify bench pins always

install: $(VENV)/installed

# The environment is made afresh if another Python made it, or if making it failed half way.
$(VENV)/pyvenv.cfg: always
	$(if $(shell "$(PYTHON)" -c '$(IS_SUPPORTED)' 2>/dev/null),,$(error $(PYTHON) is not Python 3.15 or later. Name one that is: make $(MAKECMDGOALS) PYTHON=python3.15))
	@[ -x $(BIN)/pip ] && [ "$$($(BIN)/python -c '$(IDENTITY)')" = "$$("$(PYTHON)" -c '$(IDENTITY)')" ] || "$(PYTHON)" -m venv --clear $(VENV)

$(VENV)/core-installed: $(VENV)/pyvenv.cfg pyproject.toml $(CONSTRAINTS)
	$(INSTALL) .
	$(BIN)/python -m compileall -q autograder/neuronkit
	@touch $@

$(VENV)/installed: $(VENV)/core-installed
	$(INSTALL) ".[canvas,otter,nbgrader,dev]"
	@touch $@

demo: $(VENV)/core-installed
	$(BIN)/neuronkit grade examples/class

test-quick: install
	$(PYTEST) -m "not slow"

test: install
	$(PYTEST)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

verify: install
	$(BIN)/neuronkit verify --seeds 50

bench: install
	$(BIN)/python benchmarks/review_pages.py
	$(BIN)/python benchmarks/imported.py
	$(BIN)/python benchmarks/run.py

# After upgrading packages in .venv, record their versions. The lines with a condition are kept by hand.
pins:
	{ grep '[#;]' constraints.txt; $(BIN)/python -m pip freeze --all --exclude pip --exclude-editable $$(sed -n 's/^\([A-Za-z0-9_-]*\)==.*;.*/--exclude \1/p' constraints.txt); } > $(VENV)/pins
	mv $(VENV)/pins constraints.txt
