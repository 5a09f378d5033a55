#!/usr/bin/env bash
# Runs the Python test that installs from a git repository, without optimising the solver again.
set -euo pipefail
source tests/scratch.sh
source tests/packages/support.sh

new_target_folder
TMPDIR=$scratch "$PYTHON" -m pytest -q hosts/python/tests/test_packaging.py::test_install
