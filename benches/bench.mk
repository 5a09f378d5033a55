# make bench DATA=folder [SECTIONS="panel speed"] [BENCH_FLAGS=--quick]
# make paper DATA=folder [BENCH_FLAGS="--dictlearn-splits 2 --images docs/images"]
# The folder holds .mat files in the authors' layout. The benchmarks run on Linux only.

PROBE := $(BUILD)/bench_probe
PROBE_SOURCES := $(wildcard benches/probe/*.c)
BENCH_STAMP := $(BUILD)/venv/bench-installed
# Either variable can hold the peers' BLAS to slower kernels than the processor has.
RUN_BENCHES = env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE \
	$(PYTHON) -m benches $(call quote,$(DATA)) $(BENCH_FLAGS)

ifneq ($(filter bench paper,$(MAKECMDGOALS)),)
ifeq ($(DATA),)
$(error give DATA=folder, a folder of .mat files in the authors' layout)
endif
endif

.PHONY: bench paper
bench: $(BENCH_STAMP) $(PROBE) $(if $(filter command,$(or $(SECTIONS),command)),cli)
	$(RUN_BENCHES) --probe $(PROBE) $(SECTIONS)

paper: $(BENCH_STAMP)
	$(RUN_BENCHES) paper pictures

# The package is installed by now, so this adds only the peers.
$(BENCH_STAMP): $(PYTHON_STAMP)
	$(PYTHON) -m pip install --quiet 'dpl-classifier[bench]'
	touch $@

$(PROBE): $(PROBE_SOURCES) benches/probe/probe.h include/dpl.h $(STATIC_LIB)
	$(CC) -std=gnu11 -O2 -Wall -Wextra -Werror -Iinclude -o $@ $(PROBE_SOURCES) \
		$(STATIC_LIB) $(call rule,dpl,dpl)
