# The dpl command. `make test-rust` includes its tests.

CLI := $(BUILD)/bin/dpl

.PHONY: cli install-cli test-cli
cli: $(CLI)

$(CLI): FORCE | $(CARGO_LIB)
	$(CARGO) build --profile $(PROFILE) --locked --package dpl-cli
	@$(call copy_if_changed,$(CARGO_OUTPUT)/dpl)

install-cli: $(CLI)
	umask 022 && mkdir -p $(ROOT)/bin
	install -m 755 $(CLI) $(ROOT)/bin

test-cli:
	$(CARGO) test --locked --package dpl-cli
