# make check, make test and make test-all. Each runs its goals side by side, goes on after a failure,
# and ends with one summary. Goals start in the order given, so the longest chains of work come first.

GOALS_check := test-rust test-c lint-rust
GOALS_test := test-python test-rust test-matlab test-c test-lite test-js test-interop test-readme \
	test-manual test-mpi test-sources
GOALS_test-all := lib prebuild $(GOALS_test) test-python-oldest test-platforms test-valgrind lint \
	test-install test-python-install dist test-python-torch test-c-dev test-octave-package test-probes

# The first two never wait for a release build. test-all tests the libraries that are shipped.
PROFILE_check := dev
PROFILE_test := dev
PROFILE_test-all := release

# More jobs than cores, because some only wait: for a download, or for another Cargo to finish.
JOBS ?= $(shell echo $$(($$(getconf _NPROCESSORS_ONLN) + 2)))

# The file in which a suite notes each command and each skip.
RECORD :=
ifneq ($(RECORD),)
SHELL = bash tests/record.sh $(RECORD) +$@
endif

.PHONY: check test test-all
check test test-all:
	@echo "Running $(JOBS) steps at a time. A first build can take some minutes to show anything."
	@mkdir -p $(BUILD) && : > $(BUILD)/$@.record
	@start=$$(date +%s); \
	$(MAKE) --no-print-directory --keep-going --jobs=$(JOBS) $(if $(filter output-sync,$(.FEATURES)),--output-sync) \
		PROFILE=$(PROFILE_$@) RECORD=$(BUILD)/$@.record $(GOALS_$@); \
	status=$$?; \
	awk -v suite=$@ -v status=$$status -v seconds=$$(($$(date +%s) - start)) -f tests/summary.awk $(BUILD)/$@.record; \
	exit $$status
