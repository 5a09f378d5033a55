# make dist: builds the packages in dist/, and tries each one as its users would. It publishes nothing.
# A package whose tools are missing is skipped, as a test is. docs/building.md lists the packages.

DIST := dist
NOTICES := $(DIST)/LICENSE-THIRD-PARTY
DIST_PARTS := python linux arm windows octave npm
DIST_SCRIPT = $(TOOLS) VERSION=$(VERSION) NOTICES=$(NOTICES) PYTHON=$(PYTHON) \
	RUN_OCTAVE=$(call quote,$(if $(call works,octave),$(RUN_OCTAVE))) \
	$(WITH_MAKE) bash

.PHONY: dist dist-licences $(DIST_PARTS:%=dist-%) dist-windows-tools
dist: dist-licences $(call optional,python,dist-python) $(call optional,linux,dist-linux) \
	$(call optional,arm,dist-arm) $(call optional,dlltool,dist-windows-tools) \
	$(call optional,octave,dist-octave) $(call optional,wasm,dist-npm)
	cd $(DIST) && $(if $(filter Darwin,$(SYSTEM)),shasum -a 256,sha256sum) * > .sums
	mv $(DIST)/.sums $(DIST)/SHA256SUMS && cat $(DIST)/SHA256SUMS

dist-windows-tools: $(call optional,windows,dist-windows)

# Every package depends on this, so dist/ is emptied before any is written.
dist-licences:
	rm -rf $(DIST) && mkdir -p $(DIST)
	cp LICENSE-MIT LICENSE-APACHE $(DIST)
	$(SYSTEM_PYTHON) packaging/licences.py . lite hosts/cli --target "$$(rustc --print host-tuple)" \
		--target aarch64-unknown-linux-gnu --target x86_64-pc-windows-gnu > $(NOTICES)

dist-python: dist-licences python-wheel cli
	cp $(WHEELS)/*.whl $(DIST)
	$(MATURIN) sdist --out $(DIST)
	$(DIST_SCRIPT) tests/packages/python.sh $(DIST)/dpl_classifier-*.whl $(DIST)/dpl_classifier-*.tar.gz

ARCHIVE_linux := $(DIST)/libdpl-$(VERSION)-linux-$(shell uname -m).tar.gz
ARCHIVE_arm := $(DIST)/libdpl-$(VERSION)-linux-aarch64.tar.gz
ARCHIVE_windows := $(DIST)/libdpl-$(VERSION)-windows-x86_64.zip

dist-linux: lib lite cli
dist-linux dist-arm dist-windows: dist-%: dist-licences
	$(DIST_SCRIPT) packaging/archive.sh $* $(ARCHIVE_$*)
	$(DIST_SCRIPT) tests/packages/archive.sh $* $(ARCHIVE_$*)

dist-octave: dist-licences $(STATIC_LIB)
	sh hosts/matlab/package/make_package.sh $(STATIC_LIB) $(DIST)/$(notdir $(OCTAVE_PACKAGE)) $(NOTICES)
	$(DIST_SCRIPT) hosts/matlab/tests/package.sh $(DIST)/$(notdir $(OCTAVE_PACKAGE))

dist-npm: dist-licences js-tests
	cp $(NPM_PACKAGE) $(DIST)
