PYTHON ?= python3
BIN := .venv/bin
BUILD_INPUTS := pyproject.toml setup.py \
	$(shell find crfseg cluster_tools -name '*.pxd') \
	$(shell grep -rlE '^(import|from) cython' --include='*.py' crfseg cluster_tools)

.PHONY: test lint demo bench

test: lint
	$(BIN)/pytest -q -n auto --maxprocesses 4 --dist loadfile

lint: .venv/developing
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

demo: $(BIN)/crfseg
	@mkdir -p runs/demo
	$(BIN)/crfseg train data/sample/train.txt -o runs/demo/sample.model
	tr -d ' ' < data/sample/test.txt > runs/demo/raw.txt
	$(BIN)/crfseg segment runs/demo/raw.txt -m runs/demo/sample.model -o runs/demo/out.txt
	$(BIN)/crfseg score data/sample/test.txt runs/demo/out.txt --words data/sample/train.txt
	@printf '\nThe default model:\n'
	@printf '%s\n' 他从小学画画。 他从小学毕业。 發票請寄到billing@example.com，共96.5%。 | $(BIN)/crfseg segment

bench: .venv/developing
	$(BIN)/python benchmarks/cut.py
	$(BIN)/python benchmarks/interfaces.py
	$(BIN)/python benchmarks/formats.py
	$(BIN)/python benchmarks/commands.py
	$(BIN)/python benchmarks/scale.py
	$(BIN)/python benchmarks/neural.py

$(BIN)/crfseg:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .

# torch goes first, at the version that the tests are run with, so that no extra picks another.
.venv/developing: $(BUILD_INPUTS)
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet torch==2.13.0
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
