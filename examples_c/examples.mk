# The examples: `make build/examples/NAME`, then run it from the root of the repository.

MPICC ?= mpicc
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Werror
C_OPTIONS = -std=c11 $(WARNINGS) -Iinclude $(CPPFLAGS) $(CFLAGS)
CXX_OPTIONS = -std=c++17 $(WARNINGS) -Iinclude $(CPPFLAGS) $(CXXFLAGS)
EIGEN_FLAGS = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags eigen3 2>/dev/null))

LINK_DPL = $(LDFLAGS) -L$(BUILD)/lib -Wl,-rpath,$(call quote,$(abspath $(BUILD)/lib)) -ldpl -lm

EXAMPLE_INPUTS := include/dpl.h $(wildcard examples_c/*.h)

.PHONY: demo
demo: $(BUILD)/examples/demo
	@$<

# The model that the Cortex-M4 example classifies with.
DIGITS_MODEL := $(BUILD)/examples/digits.dpl
$(DIGITS_MODEL): $(BUILD)/examples/budget
	$< linear 16000 $@

# Other examples are not linked again for a new library. This one is, so that its models are made again.
$(BUILD)/examples/budget: $(SHARED_LIB)

$(BUILD)/examples/%: examples_c/%.c $(EXAMPLE_INPUTS) | $(SHARED_LIB)
	@mkdir -p $(@D)
	$(CC) $(C_OPTIONS) -o $@ $< $(LINK_DPL)

$(BUILD)/examples/%: examples_c/%.cpp include/dpl.hpp $(EXAMPLE_INPUTS) | $(SHARED_LIB)
	@mkdir -p $(@D)
	$(CXX) $(CXX_OPTIONS) $(EIGEN_FLAGS) -o $@ $< $(LINK_DPL)

$(BUILD)/examples/mpi: examples_c/mpi.c $(EXAMPLE_INPUTS) | $(SHARED_LIB)
	@mkdir -p $(@D)
	$(MPICC) $(C_OPTIONS) -o $@ $< $(LINK_DPL)
