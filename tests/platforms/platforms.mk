# make test-platforms, or one of its parts: test-linux, test-windows, test-arm, test-macos, test-msvc.
# TOOLCHAIN is a folder that .ci/toolchain has filled. Without it these use the Rust on the PATH.

WITH_TOOLCHAIN = env $(if $(TOOLCHAIN),PATH=$(call quote,$(abspath $(TOOLCHAIN))/bin):"$$PATH") \
	CARGO_TARGET_DIR=$(call quote,$(abspath $(BUILD)/platforms/cargo))
ON_PLATFORM = $(WITH_TOOLCHAIN) BUILD=$(BUILD) MAKE="$(MAKE_COMMAND)" MAKEFLAGS= bash tests/platforms/run.sh

# Programs, and Rust's standard libraries by the name of their target.
NEEDS_linux := cmake pkg-config
NEEDS_windows := cmake pkg-config x86_64-w64-mingw32-g++-posix wine rust-std-x86_64-pc-windows-gnu
NEEDS_arm := cmake aarch64-linux-gnu-g++ qemu-aarch64 rust-std-aarch64-unknown-linux-gnu
NEEDS_macos := cmake clang arm64-apple-darwin20.0.0-ld rust-std-aarch64-apple-darwin
NEEDS_msvc := rust-std-x86_64-pc-windows-msvc
PLATFORM_TESTS := $(addprefix test-,linux windows arm macos msvc)

installed = $(shell $(WITH_TOOLCHAIN) sh -c $(call quote,$(if $(filter rust-std-%,$(1)), \
	ls "$$(rustc --print target-libdir --target $(1:rust-std-%=%))",command -v $(1))) 2>/dev/null)
lacking = $(strip $(if $(filter Linux,$(SYSTEM)),,Linux) \
	$(foreach need,$(NEEDS_$(1)),$(if $(call installed,$(need)),,$(need))))

.PHONY: test-platforms $(PLATFORM_TESTS)
$(PLATFORM_TESTS): test-%:
	@$(if $(call lacking,$*),$(call skip,$@,it needs $(call lacking,$*)),$(ON_PLATFORM) $*)

test-linux: lib

RUNNABLE = $(foreach platform,linux windows arm,$(if $(call lacking,$(platform)),,$(platform)))
test-platforms: $(PLATFORM_TESTS)
	@$(if $(word 2,$(RUNNABLE)),$(ON_PLATFORM) exchange $(RUNNABLE), \
		$(call skip,models across platforms,it needs two of test-linux test-windows and test-arm))
