PYTHON ?= python3
BIN := .venv/bin
BENCHMARKS ?= interfaces reconstruction mln distances world_tree cognates report scale accuracy

.PHONY: demo test lint benchmark

demo: .venv/installed
	$(BIN)/cldfbench asr.reconstruct --example --output build/demo

test: .venv/installed
	$(BIN)/pytest

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# cldfviz would slow every start of cldfbench, so benchmarks have an environment without it.
benchmark: build/benchmark/installed
	for name in $(BENCHMARKS); do build/benchmark/bin/python benchmarks/$$name.py || exit; done

.venv/installed: setup.cfg setup.py pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[test]'
	touch $@

build/benchmark/installed: setup.cfg setup.py pyproject.toml
	$(PYTHON) -m venv build/benchmark
	build/benchmark/bin/pip install --quiet --editable '.[benchmark]'
	touch $@
