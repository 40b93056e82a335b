PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
BENCH := .work/bench-tool

.PHONY: check update test lint bench corpus field proto rules-page stdlib test-compiled test-oldest test-windows

check: $(READY)  ## Check apicompat against its own goldens
	$(BIN)/apicompat check
	$(BIN)/apicompat docs

update: $(READY)  ## Rewrite apicompat's own goldens
	$(BIN)/apicompat update

test: $(READY)
	$(BIN)/pytest -n auto --dist loadgroup

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(BENCH)/.ready  ## The tables of docs/performance.md
	PYTHONPATH=tools $(BENCH)/bin/python benchmarks/real_packages.py
	PYTHONPATH=tools $(BENCH)/bin/python benchmarks/scaling.py
	PYTHONPATH=tools $(BENCH)/bin/python benchmarks/growth.py

corpus: $(READY)  ## Real packages, on several Pythons
	$(BIN)/python tools/corpus.py

field: $(READY)  ## Verdicts on real releases and commits; ARGS may name some, or be --store
	PYTHONPATH=tools $(BIN)/python -m field $(ARGS)

rules-page: $(READY)
	$(BIN)/apicompat rules --page > docs/rules.md

stdlib:  ## The tables of the standard library
	$(PYTHON) tools/stdlib_classes.py
	$(PYTHON) tools/stdlib_versions.py

test-compiled: $(READY)  ## With maturin's wheels too; it needs Rust
	$(BIN)/pip install -q --upgrade --target .work/maturin maturin cffi
	PYTHONPATH=$(CURDIR)/.work/maturin PATH="$(CURDIR)/.work/maturin/bin:$$PATH" $(BIN)/pytest tests/project/test_backends.py

test-oldest: $(READY)  ## Under the lowest versions that we declare
	$(BIN)/python tools/oldest.py $(TESTS)

test-windows:  ## Under Wine; it needs wine and micromamba
	$(PYTHON) tools/windows.py $(TESTS)

# An old generator, because generated code runs on newer protobufs and not on older ones.
proto:
	$(PYTHON) -m venv .work/protoc
	.work/protoc/bin/pip install -q grpcio-tools==1.62.3 'setuptools<80'
	.work/protoc/bin/python -m grpc_tools.protoc -Isrc --python_out=src --pyi_out=src src/apicompat/golden/schema.proto

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e '.[dev]'
	touch $@

# With 3.12, the first Python on which an edit to a body spares the import.
$(BENCH)/.ready: pyproject.toml
	$$($(PYTHON) tools/pythons.py 3.12) -m venv $(BENCH)
	$(BENCH)/bin/pip install -q -e .
	touch $@
