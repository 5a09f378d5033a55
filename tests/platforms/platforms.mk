# make test-platforms, or one of its parts, such as test-windows. docs/building.md lists them.
# TOOLCHAIN is a folder that .ci/toolchain has filled. Without it, these use the Rust on the PATH.

ON_PLATFORM = $(TOOLS) CASES=$(CASES) DIGITS_MODEL=$(DIGITS_MODEL) \
	$(WITH_MAKE) bash tests/platforms/run.sh
PLATFORMS := windows arm linux macos msvc cortex-m4 android ios
RUNNABLE = $(foreach platform,linux windows arm,$(if $(call works,$(platform)),$(platform)))

.PHONY: test-platforms test-exchange $(PLATFORMS:%=test-%)
$(PLATFORMS:%=test-%): test-%:
	@$(if $(call works,$*),$(ON_PLATFORM) $*,$(call skip_unless,$*,$@))

# The two long cross-compilations, which a platform's tests and its archive share. They need nothing
# else, so they can start first.
.PHONY: prebuild prebuild-windows prebuild-arm
prebuild: $(call optional,windows,prebuild-windows) $(call optional,arm,prebuild-arm)
prebuild-windows prebuild-arm: prebuild-%:
	@$(ON_PLATFORM) prebuild $*

test-windows dist-windows: $(call optional,windows,prebuild-windows)
test-arm dist-arm: $(call optional,arm,prebuild-arm)
test-linux: lib lite
test-linux test-windows test-arm test-cortex-m4 test-android: $(CASES)/transcript
test-cortex-m4: $(DIGITS_MODEL)

test-platforms: $(PLATFORMS:%=test-%) test-exchange
test-exchange: test-linux test-windows test-arm
	@$(if $(word 2,$(RUNNABLE)),$(ON_PLATFORM) exchange $(RUNNABLE), \
		$(call skip,$@,it needs two of test-linux test-windows and test-arm))
