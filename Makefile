PYTHON ?= python3
BIN := .venv/bin
PORT ?= 8000
PIP := pip install --quiet --disable-pip-version-check
PYTEST := $(BIN)/pytest -q --numprocesses 3 --dist worksteal
NEW_ENOUGH = -c 'import sys; sys.exit(sys.version_info < (3, 15) and "Gleanery needs Python 3.15 or later. $(1)")'
# The commit of 0.1.0, which makes the data for tests/upgrade.
RELEASE := df02aa4

.PHONY: demo run test test-all lint pins

demo: .venv/requirements.installed
	@exec $(BIN)/python manage.py start --demo --port $(PORT)

run: .venv/requirements.installed
	@exec $(BIN)/python manage.py start --port $(PORT)

test: .venv/requirements-dev.installed
	$(PYTEST) -m "not slow"

test-all: .venv/requirements-dev.installed .venv/release/bin/gleanery
	$(PYTEST)

lint: .venv/requirements-dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	DJANGO_SETTINGS_MODULE=tests.settings $(BIN)/python manage.py makemigrations --check --dry-run

# Pins the latest releases that pyproject.toml allows. Needs uv.
PIN := uv pip compile --quiet --upgrade --universal --python-version 3.15 --no-header --no-annotate pyproject.toml
pins:
	$(PIN) -o requirements.txt
	$(PIN) --group dev -c requirements.txt -o requirements-dev.txt

.venv/%.installed: %.txt | $(BIN)/pip
	@$(BIN)/python $(call NEW_ENOUGH,Delete .venv and try again.)
	$(BIN)/$(PIP) -r $<
	@$(BIN)/python -m compileall -q config collection processing
	@touch $@

.venv/release/bin/gleanery: | $(BIN)/pip
	$(BIN)/python -m venv --clear .venv/release
	git archive --output .venv/release/source.tar --prefix source/ $(RELEASE)
	cd .venv/release && tar -xf source.tar && bin/$(PIP) -r source/requirements.txt ./source

$(BIN)/pip:
	@$(PYTHON) $(call NEW_ENOUGH,Name one with: make PYTHON=...)
	$(PYTHON) -m venv .venv
