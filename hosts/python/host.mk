# The Python host. SYSTEM_PYTHON is the interpreter that the virtual environment is made from.

SYSTEM_PYTHON ?= python3
PYTHON := $(BUILD)/venv/bin/python
PYTHON_STAMP := $(BUILD)/venv/installed
PYTHON_SOURCES := pyproject.toml Cargo.toml Cargo.lock build.rs cbindgen.toml \
	hosts/python/README.md eval/Cargo.toml learn/Cargo.toml $(wildcard packaging/*.py) \
	$(shell find src eval/src learn/src -type f) \
	$(shell find hosts/python/dpl -name '*.py' ! -path '*/_native/*')

.PHONY: python-wheel python-env torch-env test-python test-python-install test-python-oldest \
	test-python-torch lint-python python-tests python-install-tests oldest-python-tests torch-tests python-lint
python-env: $(PYTHON_STAMP)

$(PYTHON):
	$(SYSTEM_PYTHON) -m venv $(BUILD)/venv

MATURIN = MATURIN_NO_MISSING_BUILD_BACKEND_WARNING=1 VIRTUAL_ENV=$(call quote,$(abspath $(BUILD)/venv)) \
	$(BUILD)/venv/bin/maturin
$(BUILD)/venv/bin/maturin: | $(PYTHON)
	$(PYTHON) -m pip install --quiet 'maturin>=1.9,<2' 'cffi>=1.17' wheel 'auditwheel; sys_platform == "linux"'

# One wheel serves every environment below, and `make dist`. Its manylinux tag follows from the glibc
# that it is linked against: the old one in TOOLCHAIN if that is given, and otherwise this machine's.
WHEELS := $(BUILD)/wheel
OLD_GLIBC = $(if $(TOOLCHAIN),$(abspath $(wildcard $(TOOLCHAIN)/x86_64-conda-linux-gnu/sysroot)))
GLIBC_FLAGS = $(if $(OLD_GLIBC),--sysroot=$(OLD_GLIBC) -B$(OLD_GLIBC)/usr/lib64 -L$(OLD_GLIBC)/usr/lib64)
python-wheel: $(WHEELS)/built
$(WHEELS)/built: $(PYTHON_SOURCES) | $(BUILD)/venv/bin/maturin $(CARGO_LIB)
	rm -rf $(WHEELS)
	$(MATURIN) build --profile $(PROFILE) --out $(WHEELS) -- $(GLIBC_FLAGS:%=-Clink-arg=%)
	$(PYTHON) packaging/wheel_backend.py $(WHEELS)/*.whl
	touch $@

# $(call install_wheel,python,extras,more arguments). The first step is forced, because pip would keep
# an installed package that has the same version.
install_wheel = wheel=$$(ls $(WHEELS)/*.whl) && \
	$(1) -m pip install --quiet --force-reinstall --no-deps "$$wheel" && \
	$(1) -m pip install --quiet "$$wheel$(2)" $(3)

# OpenCV is not in the extra, because it does not go with the oldest NumPy.
$(PYTHON_STAMP): $(WHEELS)/built
	$(call install_wheel,$(PYTHON),[test],'opencv-python-headless>=5')
	touch $@

OLDEST := $(BUILD)/venv-oldest
$(OLDEST)/installed: $(WHEELS)/built hosts/python/tests/oldest.py
	$(SYSTEM_PYTHON) -m venv $(OLDEST)
	$(OLDEST)/bin/python hosts/python/tests/oldest.py > $(OLDEST)/pins.txt
	$(call install_wheel,$(OLDEST)/bin/python,[test],--constraint $(OLDEST)/pins.txt)
	touch $@

# PyPI's PyTorch for Linux brings gigabytes of CUDA. conda-forge has a build without.
TORCH := $(BUILD)/venv-torch
torch-env: $(TORCH)/bin/python
$(TORCH)/bin/python:
	micromamba create --yes --quiet --prefix $(abspath $(TORCH)) --channel conda-forge \
		python=3.11 pip 'pytorch=*=cpu_generic*'

test-python: $(call optional,python,python-tests)
test-python-install: $(call optional,python,python-install-tests)
test-python-oldest: $(call optional,oldest_python,oldest-python-tests)
test-python-torch: $(call optional,micromamba,torch-tests)
lint-python: $(call optional,python,python-lint)

# scikit-learn skips one of its checks without SCIPY_ARRAY_API.
PYTEST_ENV = SCIPY_ARRAY_API=1 DPL_COMMAND=$(call quote,$(abspath $(CLI)))
python-tests: python-env cli
	$(PYTEST_ENV) $(PYTHON) -m pytest -q --deselect hosts/python/tests/test_packaging.py::test_install

python-install-tests: python-env cli
	$(TOOLS) PYTHON=$(PYTHON) bash tests/packages/checkout.sh

# The oldest versions that pyproject.toml allows. SYSTEM_PYTHON must be the oldest too.
oldest-python-tests: $(OLDEST)/installed cli
	$(PYTEST_ENV) $(OLDEST)/bin/python -m pytest -q --ignore hosts/python/tests/test_packaging.py

torch-tests: $(WHEELS)/built | $(TORCH)/bin/python
	$(call install_wheel,$(TORCH)/bin/python,,pytest)
	$(TORCH)/bin/python -m pytest -q hosts/python/tests/torch_tensors.py

python-lint: python-env
	$(PYTHON) -m ruff format --check hosts/python benches packaging tests/manual.py
	$(PYTHON) -m ruff check hosts/python benches packaging tests/manual.py
	$(PYTHON) -m mypy hosts/python/dpl $(wildcard benches/*.py packaging/*.py) tests/manual.py
