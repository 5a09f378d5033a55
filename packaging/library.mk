# The libraries. Cargo builds the static one, and the shared one is linked from it here, because
# Cargo's own has no SONAME. CMakeLists.txt does the same, and the tests compare the two.

VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
MAJOR := $(firstword $(subst ., ,$(VERSION)))
SYSTEM := $(if $(filter Windows_NT,$(OS)),Windows,$(shell uname -s))
EXPORTS := $(BUILD)/exports.txt
STATIC_LIB := $(BUILD)/lib/libdpl.a
CARGO_LIB := $(BUILD)/cargo/libdpl.a
OBJCOPY ?= objcopy

# SHARED_FILE is the file that programs load, and LINK_FILE the one that -ldpl finds.
ifeq ($(SYSTEM),Darwin)
SHARED_FILE := lib/libdpl.$(MAJOR).dylib
LINK_FILE := lib/libdpl.dylib
STATIC_DEPS := -liconv -lm
SHARED_FLAGS = -dynamiclib -install_name @rpath/$(@F) -Wl,-dead_strip \
	-compatibility_version $(MAJOR) -current_version $(VERSION) \
	$$(sed 's/.*/-Wl,-u,_&,-exported_symbol,_&/' $(EXPORTS))
else ifeq ($(SYSTEM),Windows)
$(error on Windows, build with CMake: see docs/building.md)
else
SHARED_FILE := lib/libdpl.so.$(MAJOR)
LINK_FILE := lib/libdpl.so
STATIC_DEPS := -lpthread -lm -ldl -lrt -lutil
# nodelete: threads that called the library hold destructors in it, which must outlive dlclose.
SHARED_FLAGS = -shared -static-libgcc -Wl,-soname,$(@F),--version-script,packaging/dpl.map \
	-Wl,--gc-sections,--as-needed,--strip-debug,-z,defs,-z,nodelete,-z,relro,-z,now \
	$$(sed 's/^/-Wl,-u,/' $(EXPORTS))
endif
SHARED_LIB := $(BUILD)/$(SHARED_FILE)

.PHONY: lib FORCE
lib: $(STATIC_LIB) $(SHARED_LIB)

# Cargo knows when to rebuild. Copying only what changed spares make from linking again.
$(CARGO_LIB): FORCE
	$(CARGO) build --release
	@mkdir -p $(@D)
	@built="$(CARGO_TARGET_DIR)/release/libdpl.a"; \
		cmp -s "$$built" $@ || { cp "$$built" $@.$$$$ && mv $@.$$$$ $@; }

$(STATIC_LIB): $(CARGO_LIB) $(EXPORTS) packaging/seal.sh
	@mkdir -p $(@D)
	AR="$(AR)" OBJCOPY="$(OBJCOPY)" sh packaging/seal.sh $(SYSTEM) $< $@ $(EXPORTS) $(CC)

$(SHARED_LIB): $(CARGO_LIB) $(EXPORTS) packaging/dpl.map packaging/library.mk
	@mkdir -p $(@D)
	$(CC) $(SHARED_FLAGS) $(LDFLAGS) -o $@ $(CARGO_LIB) $(STATIC_DEPS)
	ln -sf $(@F) $(BUILD)/$(LINK_FILE)

$(EXPORTS): include/dpl.h
	@mkdir -p $(@D)
	sed -n 's/^[a-z].*[ *]\(dpl_[a-z0-9_]*\)(.*/\1/p' $< > $@
