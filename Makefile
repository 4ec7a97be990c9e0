# Needs only Python 3.11 or later. Choose another with: make test PYTHON=python3.13
PYTHON ?= python3
BIN := .venv/bin
INSTALL := -m pip install --quiet --disable-pip-version-check

.PHONY: play test lint bench bench-peers clean

play: .venv/.installed
	$(BIN)/rtskit play $(ARGS)

# With bounds checks, which conftest.py turns on for tests/ but not for the doctests in src/.
test: .venv/.installed-dev
	NUMBA_BOUNDSCHECK=1 $(BIN)/pytest -q -n 2 $(ARGS)

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.installed
	$(BIN)/python benchmarks/engine.py $(ARGS)

# The same, beside SMAX and MAgent2, which get an environment of their own.
bench-peers: .venv/.installed .venv-peers/.installed
	$(BIN)/python benchmarks/engine.py --peers .venv-peers/bin/python $(ARGS)

clean:
	rm -rf .venv .venv-peers

.venv/pyvenv.cfg .venv-peers/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("rtskit needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv $(@D) || { rm -f $@; exit 1; }

.venv/.installed: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	$(BIN)/python $(INSTALL) -c constraints.txt -e .
	@touch $@

.venv/.installed-dev: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	$(BIN)/python $(INSTALL) -c constraints.txt -e '.[dev]'
	@touch $@ .venv/.installed

.venv-peers/.installed: benchmarks/peers/requirements.txt | .venv-peers/pyvenv.cfg
	.venv-peers/bin/python $(INSTALL) -r $<
	@touch $@
