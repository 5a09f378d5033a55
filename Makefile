# make            libdpl, in build/lib
# make lite       libdpl_lite, for devices, in target/lite
# make cli        the dpl command, in build/bin
# make demo       train and classify handwritten digits from C
# make install    all three, into $(DESTDIR)$(PREFIX); install-lib leaves out the command
# make check      after an edit: rustfmt, clippy, and the Rust and C tests
# make test       the library, and each host whose tools work here; NO_SKIP=1 makes a skip a failure
# make test-all   every check, with other platforms, the packages and installing from source
# make lint       formatting and static checks
# make dist       the packages, in dist
# make header     refresh include/dpl.h after a change in src/ffi

CARGO ?= cargo
CARGO_TARGET_DIR ?= target
CFLAGS ?= -O2 -g
CXXFLAGS ?= -O2 -g

# PROFILE=dev takes the library from the incremental build that `cargo test` uses.
PROFILE := release
BUILD := build$(if $(filter dev,$(PROFILE)),/dev)
CARGO_OUTPUT := $(CARGO_TARGET_DIR)/$(PROFILE:dev=debug)

.DEFAULT_GOAL := lib
.DELETE_ON_ERROR:
.PHONY: header test-rust lint lint-rust lint-fuzz workflow-lint clean

# $(call quote,text) is the text as one shell word.
quote = '$(subst ','\'',$(1))'

include tests/optional.mk
include tests/suites.mk
include packaging/library.mk
include packaging/install.mk
include examples_c/examples.mk
include hosts/cli/host.mk
include hosts/matlab/host.mk
include hosts/python/host.mk
include tests/c/tests.mk
include tests/lite/lite.mk
include tests/manual.mk
include hosts/js/host.mk
include tests/platforms/platforms.mk
include packaging/dist.mk
include benches/bench.mk

header:
	$(CARGO) check --lib
	cp "$$(ls -t "$(CARGO_TARGET_DIR)"/debug/build/dpl-*/out/dpl.h | head -n 1)" include/dpl.h

test-rust:
	$(CARGO) test --locked --no-fail-fast --quiet

lint: lint-rust lint-fuzz lint-python $(call optional,actionlint,workflow-lint)

lint-rust:
	$(CARGO) fmt --all --check
	$(CARGO) fmt --manifest-path lite/Cargo.toml --check
	$(CARGO) clippy --locked --all-targets -- -D warnings
	$(CARGO) clippy $(LITE_FLAGS) -- -D warnings

# Nothing is linked, so libFuzzer's C++ is compiled without optimising.
lint-fuzz:
	CXXFLAGS=-O0 $(CARGO) clippy --locked --workspace --bin load -- -D warnings

workflow-lint:
	$(WITH_TOOLCHAIN) actionlint .github/workflows/*.yml

clean:
	rm -rf $(BUILD) $(DIST) $(MEX) $(MEX_SOURCE) hosts/js/node_modules
	$(CARGO) clean
