# Parts of the tests that need more than Rust and the C and C++ compilers. Each runs only if its
# probe in tests/probe.sh builds and runs a small program: a command can be installed and still
# lack its headers or libraries. A probe runs at most once, and only when a goal depends on it.

# $(call skip,what,why) is a shell command that says what was left out, or fails under NO_SKIP=1.
ifeq ($(NO_SKIP),1)
skip = { printf '\n*** FAILED: NO_SKIP=1 requires %s: %s\n\n' $(call quote,$(1)) $(call quote,$(2)) >&2; exit 1; }
else
skip = printf '\n*** SKIPPED %s: %s\n\n' $(call quote,$(1)) $(call quote,$(2)) >&2 \
	$(if $(RECORD),&& printf 'skipped\t%s\t%s\n' $(call quote,$(1)) $(call quote,$(2)) >> $(RECORD))
endif

# The settings that scripts read from their environment.
TOOLS = $(foreach name,BUILD CC CXX CARGO CARGO_TARGET_DIR MPICC OCTAVE SYSTEM_PYTHON TOOLCHAIN,$(name)=$(call quote,$($(name))))

# Put this before a script that runs make itself. That make shares none of this one's options.
WITH_MAKE = MAKE="$(MAKE_COMMAND) PROFILE=$(PROFILE)" MAKEFLAGS=

# Put this before a command that should use the tools in TOOLCHAIN, a folder from .ci/toolchain.
WITH_TOOLCHAIN = $(if $(TOOLCHAIN),PATH=$(call quote,$(abspath $(TOOLCHAIN))/bin):"$$PATH")

# $(call verdict,probe) is "yes", or the reason that the probe failed.
verdict = $(if $(VERDICT_$(1)),,$(eval VERDICT_$(1) := $$(shell $$(TOOLS) bash tests/probe.sh $(1))))$(VERDICT_$(1))

# For recipes. $(call works,probe) is "yes" or empty, and $(call skip_unless,probe,what) is a shell
# command that reports a failed probe.
works = $(filter yes,$(firstword $(call verdict,$(1))))
skip_unless = $(if $(call works,$(1)),:,$(call skip,$(2),$(call verdict,$(1))))

# For prerequisites. $(call optional,probe,target) makes the target if the probe works, and otherwise
# reports that it was skipped. It goes through a pattern rule, which make expands only when needed.
optional = optional+$(1)+$(2)
probe_of = $(word 1,$(subst +, ,$(1)))
target_of = $(word 2,$(subst +, ,$(1)))

.SECONDEXPANSION:
optional+%: $$(if $$(call works,$$(call probe_of,$$*)),$$(call target_of,$$*))
	@$(call skip_unless,$(call probe_of,$*),$(call target_of,$*))
