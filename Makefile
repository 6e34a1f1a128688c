PYTHON ?= python3
OLDEST_PYTHON ?= python3.11
BIN := .venv/bin
BENCHMARKS ?= interfaces reconstruction mln distances world_tree cognates report scale \
	accuracy roots protoforms sampler

.PHONY: demo test test-lowest lint benchmark

demo: .venv/installed
	$(BIN)/cldfbench asr.reconstruct --example --output build/demo

test: .venv/installed
	$(BIN)/pytest --numprocesses auto

# With every dependency at its lower bound, on Python 3.11. TESTS can name some of the tests.
test-lowest: build/lowest/installed
	NUMBA_CACHE_DIR=$(CURDIR)/build/lowest/numba build/lowest/bin/pytest $(TESTS)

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

build/lowest/installed: setup.cfg setup.py pyproject.toml
	$(OLDEST_PYTHON) -m venv --clear build/lowest
	sed -nE 's/^ +([a-z0-9-]+)(\[.*\])?>=/\1==/p' setup.cfg > build/lowest/constraints.txt
	build/lowest/bin/pip install --quiet --constraint build/lowest/constraints.txt --editable '.[test]'
	touch $@
