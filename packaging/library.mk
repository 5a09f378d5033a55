# The libraries: libdpl in build/lib, and libdpl_lite in target/lite. Cargo builds a static library
# of each, and the shared one is linked from that here, by the rules that CMake follows too.

VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
MAJOR := $(firstword $(subst ., ,$(VERSION)))
SYSTEM := $(if $(filter Windows_NT,$(OS)),Windows,$(shell uname -s))
OBJCOPY ?= objcopy

ifeq ($(SYSTEM),Windows)
$(error on Windows, build with CMake: see docs/building.md)
endif

# $(call rule,key,name) is this system's rule for the library of that name.
PACKAGING := packaging
include packaging/rules.mk
rule = $(foreach name,$(2),$($(if $(filter Darwin,$(SYSTEM)),Darwin,Linux).$(1)))

# How to ask for a shared library that knows its own name, which CMake does by itself.
ifeq ($(SYSTEM),Darwin)
SHARED = -dynamiclib -install_name @rpath/$(@F) -compatibility_version $(MAJOR) -current_version $(VERSION)
else
SHARED = -shared -Wl,-soname,$(@F)
endif

EXPORTS := $(BUILD)/exports.txt
CARGO_LIB := $(BUILD)/cargo/libdpl.a
STATIC_LIB := $(BUILD)/lib/$(call rule,static,dpl)
SHARED_LIB := $(BUILD)/lib/$(call rule,shared,dpl)

LITE := $(CARGO_TARGET_DIR)/lite
LITE_FLAGS = --manifest-path lite/Cargo.toml --locked --target-dir "$(LITE)"
LITE_CARGO_LIB := $(BUILD)/cargo/libdpl_lite.a
LITE_STATIC_LIB := $(LITE)/$(call rule,static,dpl_lite)
LITE_SHARED_LIB := $(LITE)/$(call rule,shared,dpl_lite)

.PHONY: lib lite FORCE
lib: $(STATIC_LIB) $(SHARED_LIB)
lite: $(LITE_STATIC_LIB) $(LITE_SHARED_LIB)

# $(call copy_if_changed,file) copies what Cargo built to the target. Cargo is asked every time, since
# only it knows when to rebuild, and leaving an unchanged copy alone spares make from linking again.
copy_if_changed = mkdir -p $(@D) && { cmp -s "$(1)" $@ || { cp "$(1)" $@.$$$$ && mv $@.$$$$ $@; }; }

# Unlike --package dpl, --lib gives the dependencies the same features as they have in the command,
# so that one build of the library serves both.
$(CARGO_LIB): FORCE
	$(CARGO) build --profile $(PROFILE) --locked --lib
	@$(call copy_if_changed,$(CARGO_OUTPUT)/libdpl.a)

$(LITE_CARGO_LIB): FORCE
	$(CARGO) build --release $(LITE_FLAGS)
	@$(call copy_if_changed,$(LITE)/release/libdpl_lite.a)

# These two recipes take the list of exported functions from their second prerequisite.
define seal
@mkdir -p $(@D)
AR="$(AR)" OBJCOPY="$(OBJCOPY)" sh packaging/seal.sh $(SYSTEM) $< $@ $(word 2,$^) $(CC)
endef

# $(call link_shared,name)
define link_shared
@mkdir -p $(@D)
$(CC) $(SHARED) $(call rule,flags,$(1)) $$(sed 's/.*/$(foreach function,&,$(call rule,export,$(1)))/' $(word 2,$^)) \
	$(LDFLAGS) -o $@ $< $(call rule,$(1),$(1))
ln -sf $(@F) $(@D)/$(call rule,link,$(1))
endef

$(STATIC_LIB): $(CARGO_LIB) $(EXPORTS) packaging/seal.sh
	$(seal)

$(LITE_STATIC_LIB): $(LITE_CARGO_LIB) lite/exports.txt packaging/seal.sh
	$(seal)

$(SHARED_LIB): $(CARGO_LIB) $(EXPORTS) packaging/dpl.map packaging/rules.mk
	$(call link_shared,dpl)

$(LITE_SHARED_LIB): $(LITE_CARGO_LIB) lite/exports.txt packaging/dpl.map packaging/rules.mk
	$(call link_shared,dpl_lite)

$(EXPORTS): include/dpl.h
	@mkdir -p $(@D)
	sed -nE 's/$(declaration)/\1/p' $< > $@
