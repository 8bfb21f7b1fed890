PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install
# Each file records that .venv has what pyproject.toml asks for: to run, and to develop.
RUNNABLE := .venv/.runnable
READY := .venv/.ready
# The version that the tests run on. Where it has no build, any that the package allows will do.
TESTED_TORCH := torch==2.13.0
# pip's arguments for another build, such as TORCH='torch --index-url ADDRESS' for one without CUDA.
TORCH ?=

.PHONY: run check test lint docs

run: $(RUNNABLE)
	$(BIN)/semtree app $(ARGS)

check: $(READY)
	OMP_NUM_THREADS=1 $(BIN)/python -m pytest -m "not slow" --numprocesses=auto --maxprocesses=4 $(ARGS)

test: $(READY)
	$(BIN)/python -m pytest $(ARGS)

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(READY)
	$(BIN)/mkdocs build

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("semtree needs Python 3.11 or later: make PYTHON=...")'
	@echo "semtree will now install into .venv, which downloads about 0.5 GB."
	@[ "$$(uname)" != Linux ] || [ -n "$(TORCH)" ] || echo "On Linux, PyTorch's usual build adds about 3 GB for NVIDIA GPUs. To do without, press Ctrl-C and see docs/install.md."
	$(PYTHON) -m venv .venv

$(RUNNABLE): pyproject.toml | $(BIN)/python
	$(if $(TORCH),$(INSTALL) $(TORCH))
	@$(BIN)/python -m pip show --quiet torch 2>/dev/null || $(INSTALL) --only-binary torch '$(TESTED_TORCH)' || echo "Trying another version of PyTorch."
	$(INSTALL) --editable '.[socks,xls]'
	touch $@

$(READY): $(RUNNABLE)
	$(INSTALL) --editable '.[dev]'
	touch $@
