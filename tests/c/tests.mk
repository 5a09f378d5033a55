# The tests that go through C, C++ or an installed tree.

# These limit processes or stacks, replace pthread_create or trap exceptions, which Valgrind cannot.
NATIVE_TESTS := files threads memory embedded floating stack
# Any other program in tests/c is a test that runs under Valgrind too, unless a script drives it.
C_TESTS := $(filter-out $(NATIVE_TESTS) abi_layout interop locale plugin, \
	$(basename $(notdir $(wildcard tests/c/*.c tests/c/*.cpp))))
# A program loads the library when it runs, so a new library needs no new programs.
TEST_INPUTS := tests/c/check.h include/dpl.h
TEST_OPTIONS := -D_GNU_SOURCE -pthread
LOCALE := $(BUILD)/locale/de_DE.ISO-8859-1

HOSTS = c cpp $(if $(call works,octave),matlab) $(if $(call works,python),python)
HOST_SCRIPT = $(TOOLS) PYTHON=$(PYTHON) RUN_OCTAVE=$(call quote,$(RUN_OCTAVE)) bash

.PHONY: test-c test-guest test-examples test-install test-crate test-mpi test-interop test-readme \
	test-probes test-sources test-abi test-c-dev test-valgrind hosts installed-tree locale-test \
	valgrind-tests eigen-example mpi-example

ifeq ($(SYSTEM),Linux)
test-c: test-guest test-examples test-abi
test-valgrind: $(call optional,valgrind,valgrind-tests) $(call optional,valgrind,lite-valgrind-tests)
else
test-c: test-examples
test-c test-valgrind:
	@$(call skip,$@,its checks are written for Linux)
endif

# The C tests again, with overflow checks, for a run whose other tests use the release build.
test-c-dev: test-rust
	MAKEFLAGS= $(MAKE_COMMAND) PROFILE=dev BUILD=$(BUILD)/dev test-c

test-abi: $(SHARED_LIB)
	$(TOOLS) bash tests/abi.sh $<

test-guest: $(addprefix $(BUILD)/tests/,$(C_TESTS) $(NATIVE_TESTS)) $(call optional,locale,locale-test)
	@bash tests/c/run.sh $(addprefix $(BUILD)/tests/,$(C_TESTS) $(NATIVE_TESTS))

locale-test: $(BUILD)/tests/locale
	@mkdir -p $(dir $(LOCALE)) && localedef -i de_DE -f ISO-8859-1 $(LOCALE)
	@LOCPATH="$(abspath $(dir $(LOCALE)))" bash tests/c/run.sh $<

valgrind-tests: $(addprefix $(BUILD)/tests/,$(C_TESTS))
	@bash tests/c/run.sh --valgrind $^

test-examples: $(addprefix $(BUILD)/examples/,demo tune enrol door inspect) $(call optional,eigen,eigen-example)
	$(BUILD)/examples/demo
	$(BUILD)/examples/tune
	$(BUILD)/examples/enrol $(BUILD)/examples/enrol.stats
	$(BUILD)/examples/door $(BUILD)/examples/door.dpl
	$(BUILD)/examples/inspect

eigen-example: $(BUILD)/examples/eigen
	$<

test-mpi: $(call optional,mpi,mpi-example)
mpi-example: $(BUILD)/examples/mpi
	bash tests/mpi.sh $<

test-install: test-crate $(call optional,linux,installed-tree)
installed-tree: lib cli
	$(TOOLS) $(WITH_MAKE) bash tests/install/run.sh

# It copies the compiled dependencies, so it waits for everything that adds to them.
test-crate: lib cli $(call optional,python,python-wheel)
	$(TOOLS) bash tests/packages/crates.sh

test-probes:
	$(TOOLS) $(WITH_MAKE) bash tests/skipping.sh

test-sources:
	$(TOOLS) bash tests/workspace.sh
	bash tests/old_bash.sh
	$(WITH_MAKE) bash tests/suites.sh

hosts: lib cli $(call optional,octave,mex) $(call optional,python,python-env)

test-interop: hosts $(BUILD)/interop_c $(BUILD)/interop_cpp
	$(HOST_SCRIPT) tests/interop.sh $(HOSTS)

test-readme: hosts
	$(HOST_SCRIPT) tests/readme.sh sh $(HOSTS)

$(BUILD)/tests/%: tests/c/%.c $(TEST_INPUTS) | $(SHARED_LIB)
	@mkdir -p $(@D)
	$(CC) $(C_OPTIONS) $(TEST_OPTIONS) -o $@ $< $(LINK_DPL) -ldl

$(BUILD)/tests/%: tests/c/%.cpp include/dpl.hpp $(TEST_INPUTS) | $(SHARED_LIB)
	@mkdir -p $(@D)
	$(CXX) $(CXX_OPTIONS) -pthread -o $@ $< $(LINK_DPL)

$(BUILD)/tests/embedded: examples_c/digits.h

$(BUILD)/tests/unload: tests/c/unload.c tests/c/plugin.c $(TEST_INPUTS) | $(SHARED_LIB)
	@mkdir -p $(@D)
	$(CC) $(C_OPTIONS) $(TEST_OPTIONS) -shared -fPIC -o $@.plugin tests/c/plugin.c $(LINK_DPL)
	$(CC) $(C_OPTIONS) $(TEST_OPTIONS) -o $@ $< -ldl

$(BUILD)/interop_c: tests/c/interop.c $(EXAMPLE_INPUTS) | $(SHARED_LIB)
	$(CC) $(C_OPTIONS) -o $@ $< $(LINK_DPL)

$(BUILD)/interop_cpp: tests/c/interop.cpp include/dpl.hpp $(EXAMPLE_INPUTS) | $(SHARED_LIB)
	$(CXX) $(CXX_OPTIONS) -o $@ $< $(LINK_DPL)
