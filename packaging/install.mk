# No installed file names PREFIX, so the tree works wherever it is moved.

PREFIX ?= /usr/local
ROOT = $(call quote,$(DESTDIR)$(PREFIX))
TEMPLATES := dpl.pc dpl-config.cmake dpl-config-version.cmake

$(BUILD)/packaging/%: packaging/%.in Cargo.toml packaging/library.mk
	@mkdir -p $(@D)
	sed -e 's|@VERSION@|$(VERSION)|' -e 's|@MAJOR@|$(MAJOR)|' -e 's|@STATIC_DEPS@|$(STATIC_DEPS)|' \
		-e 's|@SHARED_FILE@|$(SHARED_FILE)|' -e 's|@STATIC_FILE@|lib/libdpl.a|' \
		-e 's|@IMPORT_FILE@||' $< > $@

.PHONY: install install-lib
install: install-lib install-cli

install-lib: lib $(TEMPLATES:%=$(BUILD)/packaging/%)
	umask 022 && mkdir -p $(ROOT)/include $(ROOT)/lib/pkgconfig $(ROOT)/lib/cmake/dpl \
		$(ROOT)/share/doc/libdpl
	install -m 644 include/dpl.h include/dpl.hpp $(ROOT)/include
	install -m 644 $(STATIC_LIB) $(ROOT)/lib
	install -m 755 $(SHARED_LIB) $(ROOT)/$(SHARED_FILE)
	ln -sf $(notdir $(SHARED_FILE)) $(ROOT)/$(LINK_FILE)
	install -m 644 $(BUILD)/packaging/dpl.pc $(ROOT)/lib/pkgconfig
	install -m 644 $(BUILD)/packaging/*.cmake $(ROOT)/lib/cmake/dpl
	install -m 644 LICENSE-MIT LICENSE-APACHE $(ROOT)/share/doc/libdpl
