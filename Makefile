PYTHON ?= python3
BIN := .venv/bin
# Material's end-of-life notice is no warning about this site; the manual covers it.
export NO_MKDOCS_2_WARNING := 1
export DISABLE_MKDOCS_2_WARNING := true

.PHONY: site serve test lint bench

site: .venv/site.done
	$(BIN)/mkdocs build --strict

serve: .venv/site.done
	$(BIN)/mkdocs serve

test: .venv/test.done pyodide axe
	$(BIN)/asrun check
	$(BIN)/pytest -n auto --dist loadfile

lint: .venv/test.done
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/site.done build/peers/done
	$(BIN)/python -m bench $(ARGS)

build/peers/done: bench/requirements.txt
	$(PYTHON) -m venv build/peers
	build/peers/bin/pip install --quiet -r $<
	touch $@

.venv/site.done: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r requirements.txt
	touch $@

.venv/test.done: .venv/site.done tests/requirements.txt
	$(BIN)/pip install --quiet -r tests/requirements.txt
	touch $@

include assets/browser.mk
