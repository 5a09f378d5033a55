# make test-lite: libdpl_lite on this machine, and the crate that it shares with libdpl.
# The other platforms' tests compare their answers with $(CASES)/transcript.
# make bench-lite [MODEL=small.dpl SAMPLES=samples.csv]: its speed beside libdpl's.

CASES := $(BUILD)/lite-cases
LITE_TESTS := $(BUILD)/tests/lite
FIXTURES := $(sort $(wildcard tests/fixtures/*.dpl))
RUN_LITE_TESTS = $(TOOLS) CASES=$(CASES) LITE="$(LITE)" bash tests/lite/run.sh

.PHONY: test-lite lite-valgrind-tests bench-lite
ifeq ($(SYSTEM),Linux)
test-lite: lite $(CASES)/transcript \
	$(addprefix $(LITE_TESTS)/,arguments arguments-libdpl files memory relearn transcript-libdpl)
	@$(RUN_LITE_TESTS)
else
test-lite: lite $(CASES)/transcript $(LITE_TESTS)/transcript-libdpl
	(cd $(CASES) && "$(abspath $(LITE_TESTS))/transcript-libdpl") | \
		awk -v expected=$(CASES)/transcript -f tests/lite/compare.awk
endif

lite-valgrind-tests: $(LITE_TESTS)/files $(CASES)/transcript
	@$(RUN_LITE_TESTS) --valgrind

$(CASES)/transcript: $(LITE_TESTS)/cases-libdpl $(LITE_TESTS)/learn $(LITE_TESTS)/transcript $(FIXTURES)
	rm -rf $(CASES) && mkdir -p $(CASES)
	@$< $(CASES) $(FIXTURES)
	$(LITE_TESTS)/learn $(CASES)
	cd $(CASES) && "$(abspath $(LITE_TESTS))/transcript" > transcript

LITE_TEST_INPUTS := tests/lite/cases.h tests/c/check.h include/dpl.h
$(LITE_TESTS)/memory: WRAPS := -Wl,--wrap=malloc,--wrap=calloc,--wrap=free

$(LITE_TESTS)/%-libdpl: tests/lite/%.c $(LITE_TEST_INPUTS) $(SHARED_LIB)
	@mkdir -p $(@D)
	$(CC) $(C_OPTIONS) $(TEST_OPTIONS) -o $@ $< $(LINK_DPL)

$(LITE_TESTS)/%: tests/lite/%.c $(LITE_TEST_INPUTS) $(LITE_STATIC_LIB)
	@mkdir -p $(@D)
	$(CC) $(C_OPTIONS) $(TEST_OPTIONS) -o $@ $< $(LDFLAGS) $(WRAPS) $(LITE_STATIC_LIB) -lm

MODEL ?= $(DIGITS_MODEL)
SAMPLES ?= data/digits.csv
bench-lite: $(BUILD)/bench_lite $(SHARED_LIB) $(LITE_SHARED_LIB) $(MODEL)
	$^ $(call quote,$(SAMPLES))

$(BUILD)/bench_lite: benches/lite.c include/dpl.h
	@mkdir -p $(@D)
	$(CC) -std=gnu11 -O2 -Wall -Wextra -Werror -Iinclude -o $@ $< -ldl
