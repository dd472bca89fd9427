PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# Material's end-of-life notice is no warning about this site; the manual covers it.
export NO_MKDOCS_2_WARNING := 1
export DISABLE_MKDOCS_2_WARNING := true

.PHONY: site serve test test-plugin lint bench

site: $(VENV)/site.done
	$(BIN)/mkdocs build --strict

serve: $(VENV)/site.done
	$(BIN)/mkdocs serve

test: $(VENV)/test.done pyodide axe
	$(BIN)/asrun check
	$(BIN)/pytest -n auto --dist loadfile

test-plugin: $(VENV)/test.done
	$(BIN)/pytest -n auto --dist loadfile tests/plugin

lint: $(VENV)/test.done
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: $(VENV)/site.done build/peers/done
	$(BIN)/python -m bench $(ARGS)

build/peers/done: bench/requirements.txt
	$(PYTHON) -m venv build/peers
	build/peers/bin/pip install --quiet -r $<
	touch $@

$(VENV)/site.done: requirements.txt pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet -r requirements.txt
	touch $@

$(VENV)/test.done: $(VENV)/site.done tests/requirements.txt
	$(BIN)/pip install --quiet -r tests/requirements.txt
	touch $@

include assets/browser.mk
