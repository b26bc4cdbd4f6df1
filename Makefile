PYTHON ?= python$(shell cat .python-version)
VENV := .venv
BIN := $(VENV)/bin
READY := $(VENV)/.ready

.PHONY: demo test lint generate docs test-docs test-report test-install report-libraries

demo: $(READY)
	$(BIN)/localgrn infer test-data/expression.tsv --regulators test-data/regulators.txt \
		--samples test-data/samples.tsv -o demo-output --force

test: $(READY)
	$(BIN)/python -m pytest --numprocesses logical --dist loadfile --ignore tests/docs --ignore tests/report

# Firefox's tests need geckodriver, which .ci/run puts in .gecko, and skip without it.
test-report: $(READY)
	PATH="$$PATH:$(CURDIR)/.gecko/bin" $(BIN)/python -m pytest tests/report

report-libraries:
	$(PYTHON) tools/report_libraries/refresh.py

docs: $(READY)
	$(BIN)/sphinx-build --quiet --fail-on-warning --fresh-env docs site

test-docs: $(READY)
	$(BIN)/python -m pytest tests/docs

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	PYTHONPATH=tools $(BIN)/python -m generate --check

generate: $(READY)
	PYTHONPATH=tools $(BIN)/python -m generate
	$(MAKE) help-r

test-install: $(READY)
	tests/install.sh $(BIN)/python

$(READY): pyproject.toml .python-version
	$(PYTHON) -m venv --clear $(VENV)
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip install --quiet --python $(VENV) --compile-bytecode --editable '.[dev]'
	touch $@

include $(wildcard */*.mk pkg/r/*.mk)
