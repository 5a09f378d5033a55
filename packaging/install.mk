# make install: the libraries, and the parts that rules.mk lists. No installed file names PREFIX, so
# the tree works wherever it is moved.

PREFIX ?= /usr/local
# The folder for libraries, relative to PREFIX. Some systems want lib64 or lib/x86_64-linux-gnu.
INSTALL_LIBDIR ?= lib
INSTALL_INCLUDEDIR := include
ROOT = $(call quote,$(DESTDIR)$(PREFIX))
LIB_ROOT = $(ROOT)/$(INSTALL_LIBDIR)

# The sed script that fills in a template. Only Windows has import libraries.
LIBDIR_TO_PREFIX = $(shell echo $(INSTALL_LIBDIR) | sed 's|[^/][^/]*|..|g')
FILL_IN = $(foreach key,VERSION MAJOR INSTALL_LIBDIR INSTALL_INCLUDEDIR LIBDIR_TO_PREFIX,s|@$(key)@|$($(key))|;) \
	$(foreach library,dpl dpl_lite,s|@$(library)_needs@|$(call rule,$(library),$(library))|; s|@$(library)_import@||; \
		$(foreach kind,static shared,s|@$(library)_$(kind)@|$(INSTALL_LIBDIR)/$(call rule,$(kind),$(library))|;))

# $(call install_file,file,folder)
define install_file
@umask 022 && mkdir -p $(2) && installed=$(2)/$(notdir $(1:.in=)) && rm -f "$$installed" && \
	$(if $(filter %.in,$(1)),sed '$(FILL_IN)',cat) $(1) > "$$installed"

endef

.PHONY: install install-lib
install: install-lib install-cli

install-lib: lib lite
	$(foreach part,$(parts),$(foreach source,$($(part).files),$(call install_file,$(source),$(ROOT)/$($(part).folder))))
	install -m 644 $(STATIC_LIB) $(LITE_STATIC_LIB) $(LIB_ROOT)
	install -m 755 $(SHARED_LIB) $(LITE_SHARED_LIB) $(LIB_ROOT)
	ln -sf $(call rule,shared,dpl) $(LIB_ROOT)/$(call rule,link,dpl)
	ln -sf $(call rule,shared,dpl_lite) $(LIB_ROOT)/$(call rule,link,dpl_lite)
