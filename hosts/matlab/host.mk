# make mex           the MEX file for Octave
# make test-matlab   its tests

OCTAVE ?= octave
RUN_OCTAVE = $(OCTAVE) --no-window-system --norc --no-history --quiet
MEX := hosts/matlab/private/libdpl.mex
HAVE_OCTAVE = $(and $(call have,$(OCTAVE)),$(call have,mkoctfile))

.PHONY: mex test-matlab

mex: $(MEX)

$(MEX): $(wildcard hosts/matlab/src/*) hosts/matlab/dpl_build.m \
        hosts/matlab/private/build_plan.m include/dpl.h $(STATIC_LIB)
	CFLAGS=$(call quote,$(CFLAGS) -fexceptions -Wall -Wextra -Werror) $(RUN_OCTAVE) \
	    --path hosts/matlab --eval "dpl_build('$(STATIC_LIB)')"

test-matlab: $(if $(HAVE_OCTAVE),mex)
ifneq ($(HAVE_OCTAVE),)
	@$(RUN_OCTAVE) --eval "exit(~any(strcmp(available_graphics_toolkits(), 'gnuplot')))" || \
	    $(call skip,the tests of dpl_plot,Octave cannot draw without a display: install gnuplot)
	DPL_STATIC_LIB=$(STATIC_LIB) $(RUN_OCTAVE) hosts/matlab/tests/run_tests.m
else
	@$(call skip,the MATLAB/Octave tests,octave and mkoctfile are not both installed)
endif
