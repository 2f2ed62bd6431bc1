PYTHON ?= python3
TORCH ?= 2.13.0
BIN := .venv/bin
OLDEST := build/lower-bounds
BUILD_INPUTS := pyproject.toml setup.py \
	$(shell find crfseg cluster_tools -name '*.pxd') \
	$(shell grep -rlE '^(import|from) cython' --include='*.py' crfseg cluster_tools)

.PHONY: test lint lower-bounds demo bench

test: lint
	$(BIN)/pytest -q -n auto --maxprocesses 4 --dist loadfile

lint: .venv/developing
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The tests again, with each `name>=version` of pyproject.toml at that very version.
# torch is large, and stays at $(TORCH) unless you name its own bound: make lower-bounds TORCH=2.6.0
lower-bounds:
	$(PYTHON) -m venv --clear $(OLDEST)
	grep -oE '"[A-Za-z0-9_.-]+(\[[a-z,]+\])?>=[0-9.]+' pyproject.toml | grep -v '"torch>' \
		| sed -E 's/"//; s/\[.*\]//; s/>=/==/' > $(OLDEST)/pins.txt
	$(OLDEST)/bin/pip install --quiet -c $(OLDEST)/pins.txt torch==$(TORCH) Cython setuptools
	$(OLDEST)/bin/pip install --quiet -c $(OLDEST)/pins.txt --no-build-isolation --editable '.[dev]'
	$(OLDEST)/bin/pytest -q $(TESTS)

demo: $(BIN)/crfseg
	@mkdir -p runs/demo
	$(BIN)/crfseg train data/sample/train.txt -o runs/demo/sample.model
	tr -d ' ' < data/sample/test.txt > runs/demo/raw.txt
	$(BIN)/crfseg segment runs/demo/raw.txt -m runs/demo/sample.model -o runs/demo/out.txt
	$(BIN)/crfseg score data/sample/test.txt runs/demo/out.txt --words data/sample/train.txt
	@printf '\nThe default model:\n'
	@printf '%s\n' 他被授予中将军衔。 比赛中将有惊喜。 發票請寄到billing@example.com，共96.5%。 | $(BIN)/crfseg segment

bench: .venv/developing
	$(BIN)/python benchmarks/start_up.py
	$(BIN)/python benchmarks/interfaces.py
	$(BIN)/python benchmarks/jobs.py
	$(BIN)/python benchmarks/tagging.py
	$(BIN)/python benchmarks/keywords.py
	$(BIN)/python benchmarks/formats.py
	$(BIN)/python benchmarks/commands.py
	$(BIN)/python benchmarks/scale.py
	$(BIN)/python benchmarks/train.py
	$(BIN)/python benchmarks/neural.py
	$(BIN)/python benchmarks/headline.py

$(BIN)/crfseg:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .

# torch goes first, at the version that the tests are run with, so that no extra picks another.
.venv/developing: $(BUILD_INPUTS)
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet torch==$(TORCH)
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
