# The tests that go through C, C++ or an installed tree.

# These limit processes or stacks, replace pthread_create or trap exceptions, which Valgrind cannot.
NATIVE_TESTS := files threads memory embedded floating stack
# Any other program in tests/c is a test that runs under Valgrind too, unless a script drives it.
C_TESTS := $(filter-out $(NATIVE_TESTS) abi_layout interop locale plugin, \
	$(basename $(notdir $(wildcard tests/c/*.c tests/c/*.cpp))))
TEST_INPUTS := tests/c/check.h include/dpl.h $(SHARED_LIB)
TEST_OPTIONS := -D_GNU_SOURCE -pthread
LOCALE := $(BUILD)/locale/de_DE.ISO-8859-1

HOSTS = c cpp $(if $(HAVE_OCTAVE),matlab) $(if $(HAVE_PYTHON),python)
HOST_SCRIPT = BUILD=$(BUILD) PYTHON=$(PYTHON) RUN_OCTAVE=$(call quote,$(RUN_OCTAVE)) bash

.PHONY: test-c test-guest test-examples test-install test-crate test-mpi test-interop test-readme hosts

ifeq ($(SYSTEM),Linux)
test-c: test-guest test-examples
	CC="$(CC)" CXX="$(CXX)" bash tests/abi.sh $(SHARED_LIB)

test-install: lib test-crate
ifneq ($(and $(call have,cmake),$(call have,pkg-config)),)
	MAKE="$(MAKE_COMMAND)" MAKEFLAGS= CC="$(CC)" bash tests/install/run.sh
else
	@$(call skip,the installed tree,it needs cmake and pkg-config)
endif
else
test-c test-install: test-examples test-crate
	@$(call skip,$@,its checks are written for Linux)
endif

test-guest: $(addprefix $(BUILD)/tests/,$(C_TESTS) $(NATIVE_TESTS) locale)
	@bash tests/c/run.sh $(addprefix $(BUILD)/tests/,$(C_TESTS) $(NATIVE_TESTS))
ifneq ($(wildcard /usr/share/i18n/locales/de_DE),)
	@mkdir -p $(dir $(LOCALE)) && localedef -i de_DE -f ISO-8859-1 $(LOCALE)
	@LOCPATH="$(abspath $(dir $(LOCALE)))" bash tests/c/run.sh $(BUILD)/tests/locale
else
	@$(call skip,the locale test,it needs the package locales)
endif
ifneq ($(call have,valgrind),)
	@bash tests/c/run.sh --valgrind $(addprefix $(BUILD)/tests/,$(C_TESTS))
else
	@$(call skip,the memory checks,they need valgrind)
endif

test-examples: $(addprefix $(BUILD)/examples/,demo tune enrol door $(if $(EIGEN_FLAGS),eigen))
	$(BUILD)/examples/demo
	$(BUILD)/examples/tune
	$(BUILD)/examples/enrol $(BUILD)/examples/enrol.stats
	$(BUILD)/examples/door $(BUILD)/examples/door.dpl
	$(if $(EIGEN_FLAGS),$(BUILD)/examples/eigen,@$(call skip,the Eigen example,it needs Eigen 3))

test-crate: $(STATIC_LIB)
	CARGO="$(CARGO)" bash tests/crate.sh "$(CARGO_TARGET_DIR)"

ifneq ($(and $(call have,$(MPICC)),$(call have,mpirun)),)
test-mpi: $(BUILD)/examples/mpi
	bash tests/mpi.sh $<
else
test-mpi:
	@$(call skip,the MPI example,it needs Open MPI)
endif

hosts: lib $(if $(HAVE_OCTAVE),mex) $(if $(HAVE_PYTHON),python-env)
	@$(if $(HAVE_OCTAVE),,$(call skip,Octave in the checks across hosts,it needs octave and mkoctfile))
	@$(if $(HAVE_PYTHON),,$(call skip,Python in the checks across hosts,it $(NO_PYTHON)))

test-interop: hosts $(BUILD)/interop_c $(BUILD)/interop_cpp
	$(HOST_SCRIPT) tests/interop.sh $(HOSTS)

test-readme: hosts
	CC="$(CC)" CXX="$(CXX)" $(HOST_SCRIPT) tests/readme.sh sh $(HOSTS)

$(BUILD)/tests/%: tests/c/%.c $(TEST_INPUTS)
	@mkdir -p $(@D)
	$(CC) $(C_OPTIONS) $(TEST_OPTIONS) -o $@ $< $(LINK_DPL) -ldl

$(BUILD)/tests/%: tests/c/%.cpp include/dpl.hpp $(TEST_INPUTS)
	@mkdir -p $(@D)
	$(CXX) $(CXX_OPTIONS) -pthread -o $@ $< $(LINK_DPL)

$(BUILD)/tests/embedded: examples_c/digits.h

$(BUILD)/tests/unload: tests/c/unload.c tests/c/plugin.c $(TEST_INPUTS)
	@mkdir -p $(@D)
	$(CC) $(C_OPTIONS) $(TEST_OPTIONS) -shared -fPIC -o $@.plugin tests/c/plugin.c $(LINK_DPL)
	$(CC) $(C_OPTIONS) $(TEST_OPTIONS) -o $@ $< -ldl

$(BUILD)/interop_c: tests/c/interop.c $(EXAMPLE_INPUTS)
	$(CC) $(C_OPTIONS) -o $@ $< $(LINK_DPL)

$(BUILD)/interop_cpp: tests/c/interop.cpp include/dpl.hpp $(EXAMPLE_INPUTS)
	$(CXX) $(CXX_OPTIONS) -o $@ $< $(LINK_DPL)
