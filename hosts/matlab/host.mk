# make mex              the MEX file for Octave
# make octave-package   a package for Octave's `pkg install`, in build/packages
# make test-matlab      the tests of the MEX file, if Octave can build a MEX file

OCTAVE ?= octave
RUN_OCTAVE = $(OCTAVE) --no-window-system --norc --no-history --quiet
MEX := hosts/matlab/private/libdpl.mex
OCTAVE_TESTS := $(sort $(wildcard hosts/matlab/tests/test_*.tst))
OCTAVE_PLATFORM := $(shell echo $(SYSTEM)-$$(uname -m) | tr A-Z a-z)
OCTAVE_PACKAGE := $(BUILD)/packages/libdpl-octave-$(VERSION)-$(OCTAVE_PLATFORM).tar.gz

.PHONY: mex octave-package test-matlab test-octave test-octave-package octave-package-tests

mex: $(MEX)

# There is one MEX file for both profiles. This names the library in it, and changes when that must.
MEX_SOURCE := hosts/matlab/private/libdpl.mex.source
$(MEX_SOURCE): FORCE
	@echo $(STATIC_LIB) | cmp -s - $@ || echo $(STATIC_LIB) > $@

$(MEX): $(wildcard hosts/matlab/src/*) hosts/matlab/dpl_build.m \
        $(addprefix hosts/matlab/private/,build_plan.m find_library.m) include/dpl.h $(STATIC_LIB) \
        $(MEX_SOURCE)
	CFLAGS=$(call quote,$(CFLAGS) -fexceptions -Wall -Wextra -Werror) $(RUN_OCTAVE) \
	    --path hosts/matlab --eval "dpl_build('$(STATIC_LIB)')"

octave-package: $(OCTAVE_PACKAGE)

$(OCTAVE_PACKAGE): $(wildcard $(addprefix hosts/matlab/,*.m private/*.m src/* package/*)) \
        include/dpl.h $(STATIC_LIB)
	sh hosts/matlab/package/make_package.sh $(STATIC_LIB) $@

test-octave-package: $(call optional,octave,octave-package-tests)
octave-package-tests: $(OCTAVE_PACKAGE)
	RUN_OCTAVE=$(call quote,$(RUN_OCTAVE)) bash hosts/matlab/tests/package.sh $<

# The tests of dpl_plot have a probe of their own, since Octave can run without being able to draw.
test-octave: mex
	@$(call skip_unless,octave_plots,the tests of dpl_plot)
	DPL_STATIC_LIB=$(STATIC_LIB) $(RUN_OCTAVE) hosts/matlab/tests/run_tests.m \
	    $(filter-out $(if $(call works,octave_plots),,%/test_plot.tst),$(OCTAVE_TESTS))

test-matlab: $(call optional,octave,test-octave)
