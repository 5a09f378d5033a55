# The dpl command. It has a target folder of its own: its dependencies turn on other features, and
# Cargo gives every build of the library the same file name.

CLI := $(BUILD)/bin/dpl$(if $(filter Windows,$(SYSTEM)),.exe)
CLI_MANIFEST := --manifest-path hosts/cli/Cargo.toml
CLI_FLAGS = $(CLI_MANIFEST) --release --locked --target-dir "$(CARGO_TARGET_DIR)/cli"

.PHONY: cli install-cli test-cli lint-cli
cli: $(CLI)

$(CLI): FORCE
	$(CARGO) build $(CLI_FLAGS)
	@mkdir -p $(@D)
	@built="$(CARGO_TARGET_DIR)/cli/release/$(@F)"; \
		cmp -s "$$built" $@ || { cp "$$built" $@.$$$$ && mv $@.$$$$ $@; }

install-cli: $(CLI)
	umask 022 && mkdir -p $(ROOT)/bin
	install -m 755 $(CLI) $(ROOT)/bin

test-cli:
	$(CARGO) test $(CLI_FLAGS)

lint-cli:
	$(CARGO) fmt $(CLI_MANIFEST) --check
	$(CARGO) clippy $(CLI_FLAGS) --all-targets -- -D warnings

hosts test-install: $(CLI)
