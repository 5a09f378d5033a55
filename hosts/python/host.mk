# The Python host. SYSTEM_PYTHON is the interpreter that the virtual environment is made from.

SYSTEM_PYTHON ?= python3
PYTHON := $(BUILD)/venv/bin/python
PYTHON_STAMP := $(BUILD)/venv/installed
PYTHON_SOURCES := pyproject.toml Cargo.toml Cargo.lock build.rs cbindgen.toml \
	$(wildcard hosts/python/dpl/*.py) $(shell find src -type f)
HAVE_PYTHON = $(shell git --version >/dev/null 2>&1 && $(SYSTEM_PYTHON) -c \
	'import ensurepip, sys; sys.version_info < (3, 11) or print("yes")' 2>/dev/null)
NO_PYTHON := needs git, and Python 3.11 or later with venv

# pip builds in other directories. An absolute path lets those builds reuse the dependencies.
SHARE_TARGET = CARGO_TARGET_DIR="$$(mkdir -p "$(CARGO_TARGET_DIR)" && cd "$(CARGO_TARGET_DIR)" && pwd)"

.PHONY: python-env test-python lint-python
python-env: $(PYTHON_STAMP)

$(PYTHON):
	$(SYSTEM_PYTHON) -m venv $(BUILD)/venv

$(PYTHON_STAMP): $(PYTHON_SOURCES) | $(PYTHON)
	$(SHARE_TARGET) $(PYTHON) -m pip install --quiet '.[test]'
	touch $@

ifeq ($(HAVE_PYTHON),yes)
# scikit-learn skips one of its checks without SCIPY_ARRAY_API.
test-python: python-env
	$(SHARE_TARGET) SCIPY_ARRAY_API=1 $(PYTHON) -m pytest -q

lint-python: python-env
	$(PYTHON) -m ruff format --check hosts/python benches
	$(PYTHON) -m ruff check hosts/python benches
	$(PYTHON) -m mypy hosts/python/dpl $(wildcard benches/*.py)
else
test-python lint-python:
	@$(call skip,$@,$(NO_PYTHON))
endif
